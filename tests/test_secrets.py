"""No secret reaches a file or a log, and masking changes nothing else."""

import base64
import html
import json
import random
import shutil
import string
from urllib.parse import quote, quote_plus

import pytest
from fakes import verdict

from gate.masking import Secrets


def b64(text, encode=base64.b64encode):
    return encode(text.encode()).decode()


SPELLINGS = [
    str,
    repr,
    ascii,
    json.dumps,
    quote,
    quote_plus,
    html.escape,
    lambda secret: repr(secret.encode()),
    lambda secret: json.dumps(json.dumps(secret)),
    lambda secret: json.dumps(secret).replace("/", "\\/"),
    lambda secret: quote(quote(secret, safe=""), safe=""),
    lambda secret: quote(secret, safe="").replace("%2F", "%2f"),
    *(lambda secret, user=user: b64(f"{user}:{secret}") for user in ("a", "ab", "abc")),
    lambda secret: b64(f"{secret}:", base64.urlsafe_b64encode),
    lambda secret: quote(b64(secret), safe=""),
]
# Where gate can learn a secret: a file or the environment, and the text that holds it there.
SOURCES = [
    (".env", lambda secret: f"export APP_KEY={json.dumps(secret, ensure_ascii=False)} # live"),
    ("evals/.env.local", lambda secret: f"\ufeffSHOP_TOKEN = {json.dumps(secret, ensure_ascii=False)}\r"),
    ("app/.env", lambda secret: f"DATABASE_URL=postgres://app:{quote(secret, safe='')}@db/shop"),
    ("DB_PWD", str),
    ("SERVICE_URL", lambda secret: f"https://shop.test/v1?api_key={quote(secret, safe='')}&page=2"),
    ("MIRROR", lambda secret: f"https://{quote(secret, safe='')}@git.test/shop"),
    ("API_AUTH", lambda secret: f"Bearer {secret}"),
    ("PROXY_AUTH", lambda secret: f"Basic {b64('me:' + secret)}"),
    ("SEARCH_KEYS", lambda secret: f"first-key-0000,{secret},last-key-0000"),
    ("ACCOUNT", lambda secret: json.dumps({"type": "service_account", "private_key": f"{secret}\n"})),
    ("OTEL_HEADERS", lambda secret: f"team=shop,x-api-key={quote(secret, safe='')}"),
]
APP = """
import json, sys
case = json.load(sys.stdin)
text = json.load(open("../../leaks.json"))[int(case["input"][1:])]
if case["input"][0] == "e":
    sys.exit(text)
trace = [{"name": text, "arguments": {text: [text]}, "result": text}]
print(json.dumps({"output": text, "context": [text], "trace": trace}))
"""


def traces_of(core):
    """What gives a run of letters away, as it is or in base64."""
    return [core, *(b64(core[shift:])[:8] for shift in range(3))]


@pytest.mark.parametrize("seed", range(2))
def test_a_planted_secret_is_in_no_file_or_log(gate, tmp_path, server, seed):
    rng, root = random.Random(seed), tmp_path / "repository"
    for folder in (".git", "evals", "app"):
        (root / folder).mkdir(parents=True)
    env, cores, leaks = {}, [], []
    for place, holder in SOURCES:
        parts = ["".join(rng.choices(string.ascii_letters + string.digits, k=10)) for _ in range(3)]
        marks = rng.sample("/+\\@é<?~>", 2)
        secret = f"{parts[0]}{marks[0]}{parts[1]}{marks[1]}{parts[2]}"
        if ".env" in place:
            (root / place).write_text(holder(secret) + "\n", "utf-8")
        else:
            env[place] = holder(secret)
        cores += parts
        leaks.append("\n".join(f"got {spell(secret)} here" for spell in SPELLINGS))
    (tmp_path / "leaks.json").write_text(json.dumps(leaks))
    (root / "app/bot.py").write_text(APP)
    judge = server(lambda request: verdict("1", rationale=request.text))
    suite = {
        "dataset": [{"input": f"{kind}{index}"} for index in range(len(leaks)) for kind in "oe"],
        "task": {"command": "python -S ../app/bot.py", "protocol": "json"},
        "judge": judge.judge,
        "scorers": ["relevancy"],
        "confirm": False,
    }
    (root / "evals/gate.yaml").write_text(json.dumps(suite))
    job = {"GITHUB_ACTIONS": "true", "GITHUB_STEP_SUMMARY": str(root / "summary.md")}
    results = [gate("run", "evals/gate.yaml", env=env | job, cwd=root)]
    results.append(gate("review", "evals/gate.yaml", "--export", "queue.csv", env=env, cwd=root))
    sheet = (root / "queue.csv").read_text("utf-8")
    (root / "queue.csv").write_text(sheet.replace('","","","', '","pass","","'), "utf-8")
    results.append(gate("review", "evals/gate.yaml", "--import", "queue.csv", env=env, cwd=root))
    results.append(gate("calibrate", "evals/gate.yaml", env=env, cwd=root))
    assert [result.returncode for result in results] == [1, 0, 0, 1], results[-1].stderr
    assert all(core in "".join(request.text for request in judge.requests) for core in cores)
    written = {
        str(file): file.read_bytes() for file in root.rglob("*") if file.is_file() and ".env" not in file.name
    }
    assert (
        len([name for name in written if name.endswith(("sqlite", "calibration.json", "labels.jsonl"))]) == 3
    )
    written["logs"] = "".join(result.stdout + result.stderr for result in results).encode()
    traces = [trace for core in cores for trace in traces_of(core)]
    assert [
        (name, trace) for name, data in written.items() for trace in traces if trace.encode() in data
    ] == []


RANDOM = "Zx81Kq0PbT4mW7cY2nVd9Hs3Lf6Gj5Ra1Ue0"


@pytest.mark.parametrize(
    "around",
    [
        *("sk-{}", "key:\\nsk-proj-{}", "sk-ant-api03-{}", "ghp_{}", "hf_{}", "AIza{}", "xoxb-12-{}"),
        *("https://h.test/?a=1&key={}", "/v1?access_token={}", "redis://:{}@h", "https://{}@h.test"),
        *("https:\\/\\/me:{}@h", "{{'Authorization': 'Bearer {}'}}", "Authorization: Basic {}=="),
        "eyJhbGciOiJIUzI1.eyJzdWIiOiIxMjM0.{}",
        "-----BEGIN RSA PRIVATE KEY-----\n{0}\n{0}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_a_key_that_gate_never_saw_is_masked_by_its_shape(project, around):
    output = project.run(
        [{"output": f"See {around.format(RANDOM)} now"}], scorers=[{"contains": "See"}]
    ).cases[0]
    assert output.status == "pass"
    assert RANDOM[:8] not in (project.out / "run.json").read_text()
    assert output.output.startswith("See ") and output.output.endswith(" now")


def test_ordinary_text_ids_and_hashes_are_kept(tmp_path, monkeypatch):
    (tmp_path / ".env.example").write_text("APP_KEY=your-key-here\n")
    (tmp_path / ".env").write_text(
        "POSTGRES_PASSWORD=password\nCACHE_KEY=production\nAUTH_PROVIDER=microsoft\nnot a line\n"
        "AUTH_URL=https://login.shop.test/authorize\nPASSPHRASE='remember the shipping address'\n"
        'CREDENTIALS={"type": "service_account", "private_key": "0a1b2c3d4e5f6"}\n'
        "DUMMY_KEY=00000000\nAPI=https://shop.test/?api-version=2024-02-15-preview\n"
    )
    monkeypatch.setenv("PWD", "/home/someone/shop")
    text = (
        "Reset your password in production, microsoft, at https://login.shop.test/authorize. Free shipping. "
        "your-key-here service_account /home/someone/shop 2024-02-15-preview task-0123456789abcdef0123456789 "
        "sk-learn-is-a-library-for-python ssh://git@host.test/x http://h:80/a@b https://h:80?to=a@b.test "
        "?key=shipping-and-returns-policy ?api_key=YOUR_API_KEY Bearer YOUR_ACCESS_TOKEN_HERE Bearer bonds "
        "550e8400-e29b-41d4-a716-446655440000 da39a3ee5e6b4b0d3255bfef95601890afd80709 ASIAN 1000000001"
    )
    assert Secrets([tmp_path]).mask(f"{text} 0a1b2c3d4e5f6") == f"{text} ***"


def test_secrets_that_overlap_or_were_clipped():
    secrets = Secrets(others=["first-second", "second-third", "sk-proj-"])
    assert secrets.mask(f"first-second-third sk-proj-{RANDOM} first-se… …d-third") == "*** *** ***… …***"


def test_env_files_above_the_repository_are_not_read(tmp_path):
    (tmp_path / "repository/.git").mkdir(parents=True)
    (tmp_path / "repository/.env").mkdir()  # a virtual environment
    (tmp_path / ".env").write_text("APP_KEY=outside-1234\n")
    assert Secrets([tmp_path / "repository"]).mask("outside-1234") == "outside-1234"


def test_a_service_that_echoes_its_credentials(project, server):
    service = server(lambda request: (500, f"{request.path} {request.headers}"))
    url = service.url.replace("//", "//me:login-pass-1@") + "?code=query-value-2&page=shipping"
    task = {"url": url, "headers": {"X-Api-Key": "header-value-3", "X-Shop": "a1b2c3d4e5f6a7b8c9"}}
    error = project.run([{"input": "a", "expected": "b"}], task=task, scorers=["exact"]).cases[0].error
    assert "?code=***&page=shipping" in error and error.count("***") == 4


@pytest.mark.parametrize("command", ["run", "check", "calibrate"])
@pytest.mark.parametrize(
    "suite",
    [
        "dataset: [{output: a}]\nscorers: [file-value-123]",
        "dataset: [{output: a}]\nthreshold: suite-value-123\ntask: {headers: {api-key: suite-value-123}}",
    ],
)
def test_an_error_before_the_run_starts_is_masked(gate, tmp_path, command, suite):
    (tmp_path / "evals").mkdir()
    (tmp_path / "evals/.env").write_text("APP_KEY=file-value-123\n")
    (tmp_path / "evals/s.yaml").write_text(suite)
    result = gate(command, "evals/s.yaml")
    assert result.returncode == 2 and "***" in result.stderr
    left = "".join(file.read_text() for file in tmp_path.rglob("not-started.json"))
    assert "-value-123" not in result.stderr + left


def test_masking_keeps_pairings_rules_and_the_records_structure(gate, project, monkeypatch):
    def suite(output):
        cases = [
            {"id": f"warehouse-{n}", "output": output, "expected": "a", "tags": ["warehouse"]} for n in "12"
        ]
        scorers = [{"levenshtein": {"name": "warehouse check"}}]
        project.write(cases, scorers=scorers, threshold=0, thresholds={"warehouse": "50%"}, max_regressions=0)

    suite("a")
    before = project.run(options={"out": project.folder / "before"})
    suite("b")
    words = ["warehouse", "levenshtein", "regressed", "threshold", before.suite.scorers[0].fingerprint[:12]]
    env = {f"KEY_{index}": word for index, word in enumerate(words)}
    gate("run", "--shard", "1/2", "--out", "one", "--baseline", "before", env=env)
    gate("run", "--shard", "2/2", "--out", "two", "--baseline", "before")
    assert gate("merge", "one", "two", "--out", "all", "--baseline", "before").returncode == 1
    run = project.record("all")
    assert [(case["id"], case["change"]) for case in run["cases"]] == [
        ("***-1", "regressed"),
        ("warehouse-2", "regressed"),
    ]
    assert [(tag["name"], tag["total"]) for tag in run["summary"]["tags"]] == [("warehouse", 2)]
    assert run["suite"]["scorers"] == project.record("before")["suite"]["scorers"]
    assert run["baseline"]["easier"] == []


@pytest.mark.slow
@pytest.mark.parametrize("word", ["password", "sunshine"])
@pytest.mark.parametrize("still_set", [True, False])
def test_pairwise_and_rank_see_the_real_old_answer(gate, project, server, monkeypatch, word, still_set):
    judge = server(lambda request: verdict("tie"))
    case = {"id": f"{word}-1", "input": f"I lost my {word}", "output": f"Reset your {word}. ***Now***"}
    monkeypatch.setenv("POSTGRES_PASSWORD", word)
    project.run([case], scorers=[{"contains": "Reset"}])
    shutil.copytree(project.out, project.folder / "old")
    if not still_set:
        monkeypatch.delenv("POSTGRES_PASSWORD")
    options = {"baseline": project.folder / "old"}
    project.run([case | {"output": "Call us."}], options, scorers=["pairwise"], judge=judge.judge)
    assert gate("rank", "old", project.out, "--no-cache").returncode == 0
    assert len(judge.requests) == 4
    assert all(case["output"] in request.text for request in judge.requests)
    assert "sunshine" not in (project.out / "run.json").read_text() or not still_set
