"""The git repository that the fake GitHub hosts."""

import subprocess

IDENTITY = ("-c", "user.name=test", "-c", "user.email=test@example.com")


def git(folder, *arguments):
    command = ["git", *IDENTITY, *arguments]
    return subprocess.check_output(command, cwd=folder, text=True, stderr=subprocess.PIPE).strip()


class Origin:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("commit", "--allow-empty", "-qm", "Start")

    def git(self, *arguments):
        return git(self.folder, *arguments)

    def commit(self, files=None, branch="main", start=None):
        """Add a commit to a branch, which begins anew at `start` if that is given."""
        self.git("checkout", "--quiet", "-B", branch, start or branch)
        for name, text in (files or {}).items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        self.git("add", "--all", "--force")
        self.git("commit", "--allow-empty", "-qm", f"Change {branch}")
        return self.git("rev-parse", "HEAD")

    def merge(self, head, base):
        """The temporary merge commit of a pull request."""
        self.git("checkout", "--quiet", "--detach", base)
        self.git("merge", "--quiet", "--no-ff", "--no-edit", head)
        return self.git("rev-parse", "HEAD")

    def check_out(self, commit, folder, whole=False):
        """As actions/checkout does: one commit, unless the whole history is asked for."""
        self.git("update-ref", "refs/wanted", commit)
        git(folder.parent, "init", "--quiet", folder)
        extent = "+refs/heads/*:refs/remotes/origin/*" if whole else "--depth=1"
        git(folder, "fetch", "--quiet", self.folder.as_uri(), "refs/wanted:refs/wanted", extent)
        git(folder, "checkout", "--quiet", "--force", "--detach", commit)
