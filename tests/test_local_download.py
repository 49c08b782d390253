"""The download of the local judge's model, from a fake hub on loopback."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath

import pytest

from gate.judges.local.identity import MODEL_COMMIT


class HubHandler(BaseHTTPRequestHandler):
    """Serves every file with its own name as its content."""

    def do_HEAD(self):
        file_name = PurePosixPath(self.path).name
        self.send_response(200)
        self.send_header("X-Repo-Commit", MODEL_COMMIT)
        self.send_header("ETag", hashlib.sha256(file_name.encode()).hexdigest())
        self.send_header("Content-Length", len(file_name))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(PurePosixPath(self.path).name.encode())


@pytest.fixture
def hub_url():
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.local_model
@pytest.mark.parametrize("variable", ["HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"])
def test_the_model_downloads_with_a_timeout_too_large_for_poll(gate, project, tmp_path, hub_url, variable):
    project.write([{"input": "q", "output": "a", "expected": "b"}], judge="local", scorers=["factuality"])
    environment = {
        "HF_ENDPOINT": hub_url,
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_ETAG_TIMEOUT": "60",
        "HF_HUB_DOWNLOAD_TIMEOUT": "60",
        variable: "1500000000",
    }
    result = gate("run", env=environment)
    assert "model is damaged" in result.stdout  # the files arrived, and hold no model
    downloaded = {file.read_text() for file in tmp_path.glob(f"hub/*/snapshots/{MODEL_COMMIT}/*")}
    assert downloaded == {"config.json", "tokenizer.json", "model.safetensors"}


@pytest.mark.local_model
def test_a_timeout_that_is_not_an_integer_is_named(gate, project, hub_url):
    project.write([{"input": "q", "output": "a", "expected": "b"}], judge="local", scorers=["factuality"])
    result = gate("run", env={"HF_ENDPOINT": hub_url, "HF_HUB_ETAG_TIMEOUT": "1.5e9"})
    assert (result.returncode, "Traceback" in result.stderr) == (3, False)
    assert "'1.5e9' Set HF_HUB_ETAG_TIMEOUT" in result.stdout
