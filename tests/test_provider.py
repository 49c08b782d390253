"""No case is lost, and none is misjudged, when the provider misbehaves."""

import socket
import sqlite3
import ssl
import threading
from contextlib import closing

import pytest
import trustme
from fakes import completion, error, verdict

from gate.judges.cache import FILE, VerdictCache
from gate.providers.headers import retry_after
from gate.providers.prices import cost
from gate.suite.model_spec import ModelSpec

pytestmark = pytest.mark.usefixtures("short_waits")
FACTUAL = {"scorers": ["factuality"]}


def cases(count, bad_every=0):
    def output(n):
        return "[[sim:D]]" if bad_every and n % bad_every == 0 else "a"

    return [{"id": str(n), "input": f"q{n}", "expected": "a", "output": output(n)} for n in range(count)]


def test_with_a_fifth_of_replies_faulty_the_verdicts_are_those_of_a_clean_run(project, sim):
    judge = sim(*(f"--fault={kind}:0.04" for kind in ("500", "429", "reset", "malformed", "truncated")))
    run = project.run(cases(500, bad_every=7), judge="m", **FACTUAL)
    assert [case.status for case in run.cases] == ["pass" if n % 7 else "fail" for n in range(500)]
    assert sum(judge.stats()["faults"].values()) > 100


@pytest.mark.parametrize("fault", ["malformed", "truncated", "refusal", "empty", "offscale", "500", "reset"])
def test_a_reply_without_a_verdict_is_an_error_and_is_not_cached(project, sim, fault):
    judge = sim()
    dataset = cases(2)
    dataset[0]["output"] = f"[[sim:fault={fault}]]"
    run = project.run(dataset, judge="m", **FACTUAL)
    assert [case.status for case in run.cases] == ["error", "pass"]
    assert (run.exit_code, run.verdict.pass_rate, run.cases[0].scores[0].score) == (3, 0.5, None)
    assert judge.stats()["requests"] == 9
    project.run()
    assert judge.stats()["requests"] == 17


@pytest.mark.parametrize(
    "reply",
    [
        "<html>Sign in</html>",
        error("overloaded"),
        [],
        {"choices": None},
        {"choices": [{"message": None}]},
        completion({"rationale": "fine"}),
        completion({"verdict": ["C"]}),
        completion('The output says {"verdict": "C"} but I disagree.'),
        completion({"verdict": "C"}, finish_reason="content_filter"),
    ],
)
def test_a_200_that_holds_no_verdict_is_an_error(project, server, reply):
    assert project.run(cases(1), judge=server(lambda _: reply).judge, **FACTUAL).cases[0].status == "error"


def test_a_verdict_in_a_code_fence_counts(project, server):
    judge = server(
        lambda _: completion('<think>{hm}</think>\n```json\n{"rationale": "r", "verdict": "c"}\n```')
    )
    assert project.run(cases(1), judge=judge.judge, **FACTUAL).cases[0].scores[0].verdict == "C"


def test_a_failure_stands_when_the_judge_is_down(project, sim):
    sim("--fault", "401:1")
    run = project.run(cases(3), judge="m", scorers=["factuality", {"contains": "missing"}])
    assert (run.exit_code, run.verdict.failed) == (1, 3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (429, error("Pay up", code="insufficient_quota"), "has no quota left"),
        (429, error("Limit", code="project_spend_limit_exceeded"), "has no quota left"),
        (404, error("The model does not exist", code="model_not_found"), "was not found"),
        (400, [error("API key not valid")], "rejected the key"),
        (307, "", "was not found"),
    ],
)
def test_what_no_retry_can_mend_stops_the_run(project, server, status, body, message):
    judge = server(lambda _: (status, body))
    run = project.run(cases(1500), judge=judge.judge | {"concurrency": 2}, **FACTUAL)
    assert (run.exit_code, run.verdict.total) == (3, 1500)
    assert message in run.stopped
    assert run.verdict.skipped > 0
    assert len(judge.requests) <= 2


def test_a_dead_endpoint_stops_the_run(project):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        judge = {"model": "m", "base_url": f"http://127.0.0.1:{unused.getsockname()[1]}"}
        run = project.run(cases(2000), judge=judge, **FACTUAL)
    assert (run.exit_code, run.verdict.failed) == (3, 0)
    assert "keeps failing: no connection" in run.stopped


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        ("--max-concurrent", 8, "--latency", 0.05),
        ("--rpm", 6000, "--burst", 10),
        ("--slots", 1, "--latency", 0.03),
        ("--fault", "hang:0.05"),
    ],
    ids=["capped", "rate", "queue", "hung"],
)
def test_a_limited_provider_loses_no_case(project, sim, options):
    judge = sim(*options)
    # The queue's last call waits longer than the timeout, and is not sent again for that.
    assert project.run(cases(80), judge={"model": "m", "timeout": 1.5}, **FACTUAL).verdict.passed == 80
    assert judge.stats()["ok"] < 100  # a busy machine may time a few out


def test_a_server_that_wakes_up_after_a_short_timeout_is_not_given_up(project, server):
    awake = threading.Event()

    def answer(request):
        if sum(earlier.seen for earlier in judge.requests) >= 20:
            awake.set()
        awake.wait()
        return verdict("C")

    judge = server(answer)
    assert project.run(cases(20), judge=judge.judge | {"timeout": 1}, **FACTUAL).verdict.passed == 20


def test_rate_headers_are_followed_without_refusals(project, sim):
    judge = sim("--rpm", 3000, "--burst", 5)
    assert project.run(cases(60), judge={"model": "m", "concurrency": 4}, **FACTUAL).verdict.passed == 60
    assert judge.stats()["by_status"].get("429", 0) <= 6


def test_concurrency_set_by_hand_is_the_most_in_flight(project, sim):
    judge = sim("--latency", 0.1)
    project.run(cases(12), judge={"model": "m", "concurrency": 3}, **FACTUAL)
    assert judge.stats()["peak_concurrency"] == 3


def test_gates_own_rejected_parameters_are_learned_once(project, sim):
    judge = sim("--reject=json_schema", "--reject=logprobs")
    spec = {"model": "m", "concurrency": 1, "params": {"temperature": 0}}
    run = project.run(cases(20), judge=spec, scorers=[{"geval": {"criteria": "c", "steps": ["s"]}}])
    assert run.verdict.passed == 20
    assert judge.stats()["by_status"] == {"400": 2, "200": 20}
    assert judge.requests()[-1].keys() == {"model", "messages", "response_format", "temperature"}
    assert "gave no logprobs" in project.comment()
    assert "rejected `json_schema`" in project.comment()


def test_input_too_long_is_that_cases_error_whether_refused_or_silently_cut(project, server):
    def answer(request):
        if "refused" in request.text:
            return 400, error("Too big; lower max_tokens", code="context_length_exceeded")
        return verdict("C") | {"usage": {"prompt_tokens": 4096 if "cut" in request.text else 50}}

    judge = server(answer)
    dataset = [
        {"input": text, "expected": "a", "output": "a"} for text in ("refused", "cut it " * 9000, "fine")
    ]
    run = project.run(dataset, judge=judge.judge | {"params": {"max_tokens": 9}}, **FACTUAL)
    assert [case.status for case in run.cases] == ["error", "error", "pass"]
    assert all("too long" in case.error for case in run.cases[:2])
    assert len(judge.requests) == 3


def test_a_base_url_in_the_suite_is_sent_only_the_key_that_it_names(project, server, monkeypatch):
    for name in ("API_KEY", "ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", "for-openai-only")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Mine: for-openai-only")
    monkeypatch.setenv("OTHER", "other-key\n")
    judge = server(lambda _: verdict("C"))
    project.run(cases(1), judge=judge.judge, **FACTUAL)
    project.run(cases(1), {"no_cache": True}, judge=judge.judge | {"api_key_env": "OTHER"}, **FACTUAL)
    assert [request.headers["authorization"] for request in judge.requests] == [None, "Bearer other-key"]
    assert judge.requests[0].headers["content-type"] == "application/json"
    assert not any("for-openai-only" in str(request.headers) for request in judge.requests)


def test_a_certificate_is_checked_and_the_machine_is_not_described(project, server, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    judge = server(lambda _: verdict("C"), tls)
    assert "CERTIFICATE_VERIFY_FAILED" in project.run(cases(1), judge=judge.judge, **FACTUAL).cases[0].error
    authority.cert_pem.write_to_path(project.folder / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(project.folder / "ca.pem"))
    assert project.run().exit_code == 0
    (request,) = judge.requests
    assert "x-stainless-os" not in request.headers


def test_max_cost_starts_no_call_past_the_budget(project, server):
    judge = server(lambda _: verdict("C"))
    priced = judge.judge | {"price": {"input": 0, "output": 1000}}  # ten cents a call
    run = project.run(cases(200), judge=priced, max_cost=0.95, **FACTUAL)
    assert (run.exit_code, run.verdict.passed, run.verdict.skipped, len(judge.requests)) == (3, 10, 190, 10)
    assert "max_cost" in run.stopped
    assert project.run().verdict.passed == 20


@pytest.mark.parametrize("size", [1, 8000, 272_000, 272_001, 400_000])
def test_prices_are_those_of_genai_prices(size):
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=size, output_tokens=70, cache_read_tokens=size // 2, cache_write_tokens=size // 4
    )
    listed = float(calc_price(usage, "gpt-6-luna").total_price)
    assert cost(ModelSpec(model="gpt-6-luna"), size, 70, size // 2, size // 4) == pytest.approx(listed)


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "2", "retry-after-ms": "1500"}, 1.5),
        ({"retry-after": "2"}, 2),
        ({"retry-after": "Wed, 21 Oct 2015 07:28:00 GMT"}, 0),
        ({"retry-after": "soon"}, None),
        ({"retry-after": "nan"}, None),
    ],
)
def test_retry_after(headers, seconds):
    assert retry_after(headers) == seconds


def test_identical_questions_share_a_call_and_any_change_asks_again(project, sim):
    judge = sim("--latency", 0.05)
    same = [{"id": str(n), "input": "q", "expected": "a", "output": "a"} for n in range(5)]

    def calls(dataset=same, **suite):
        return project.run(dataset, **({"judge": "m"} | FACTUAL | suite)).usage.calls

    assert [calls(), calls(), calls(scorers=[{"factuality": {"min_score": 0.9}}])] == [1, 0, 0]
    assert calls(judge="other") == calls(judge={"model": "m", "params": {"seed": 1}}) == 1
    assert calls(judge={"model": "m", "base_url": sim().url}) == 1
    assert calls(scorers=[{"factuality": {"instructions": "Be strict."}}]) == 1
    assert calls([same[0] | {"output": "b"}]) == 1
    assert judge.stats()["requests"] == 5


@pytest.mark.parametrize("damage", ["garbage", "truncated", "edited", "folder"])
def test_a_damaged_cache_costs_only_time(project, sim, damage):
    sim()
    project.run(cases(30, bad_every=2), judge="m", **FACTUAL)
    file = project.folder / ".gate/cache" / FILE
    if damage == "edited":
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("""UPDATE verdicts SET value = CAST(replace(value, '"D"', '"C"') AS BLOB)""")
    elif damage == "folder":
        file.unlink()
        file.mkdir()
    else:
        file.write_bytes(b"junk" * 5000 if damage == "garbage" else file.read_bytes()[:6000])
    assert [case.status for case in project.run().cases] == ["fail", "pass"] * 15
    assert project.run().usage.calls == (45 if damage == "folder" else 0)


def test_the_cache_drops_its_least_recently_used_verdicts(tmp_path, monkeypatch):
    cache = VerdictCache(tmp_path)
    for n in range(1000):
        cache.put(str(n), b"x" * 500)
    cache.close()
    monkeypatch.setattr("time.time", lambda: 4e9)
    cache = VerdictCache(tmp_path, most_bytes=200_000)
    assert cache.get("0")
    cache.close()
    assert (tmp_path / FILE).stat().st_size <= 200_000
    cache = VerdictCache(tmp_path)
    assert [bool(cache.get(key)) for key in ("0", "1", "999")] == [True, False, True]
    cache.close()
