"""report.html shows any text as it was written, however hostile or long."""

import random
import subprocess

import pytest
from dashboard_page import case, listed, run_of, shop, texts
from playwright.sync_api import expect

from gate.reports.html import render_html
from gate.results.record import Before
from gate.scorers.score import Score, Vote
from gate.tasks.reply import Step

pytest_plugins = ["dashboard_browser"]
pytestmark = pytest.mark.browser

HOSTILE = [
    "</script><script>document.title='owned'</script>",
    "<!--<script>",
    "<img src=x.png onerror=alert(1)>",
    "__proto__",
    "constructor",
    "$run ${script} {{ 7*7 }} \\u003c &amp; \\<",
    "a&status=pass#b%zz+'c\" $(echo x) `y`",
    "Größe 退款 🙂",
]


def test_hostile_text_stays_text(show):
    def hostile(text):
        said = {"score": 0, "passed": False, "rationale": text, "unsupported": [text], "verdict": text}
        return case(
            text,
            passed=False,
            input=[{"role": text, "content": text, text: text}],
            output=text,
            expected=[text],
            context=[text],
            tags=[text],
            error=text,
            trace=[Step(name=text, arguments={text: text}, result=text)],
            before=Before(status="pass", output="old"),
            scores=[Score(scorer=text, votes=[Vote(judge=text, **said)] * 2, **said)],
        )

    run = run_of([hostile(text) for text in HOSTILE], notes=HOSTILE[:6])
    run.suite.name = HOSTILE[0]
    page = show(run)
    assert listed(page) == HOSTILE
    assert texts(page, "h1, .callout li") == [HOSTILE[0], *HOSTILE[:6]]
    for text in HOSTILE:
        page.select_option("[name=tag]", text)
        assert listed(page) == [text]
        page.press(".row", "Enter")
        expect(page.locator("#case-title")).to_have_text(text)
        assert texts(page, ".output mark") == [text]
        assert texts(page, ".vote .text") == [text.replace("`y`", "y")] * 2
        assert "in the baseline" not in page.inner_text(".score")
        assert page.locator("img, script:not([type=module])").count() == 0
        page.keyboard.press("Escape")


def test_the_rerun_command_gives_a_shell_the_exact_id(show):
    ids = [*HOSTILE, "two\nlines\x1b[0m 'and' \\n", "~", "=ls", "!!", "-x", "*"]
    run = run_of([case(id) for id in ids])
    run.suite.path, run.suite.judge_override = "my evals/gate.yaml", "local"
    page = show(run, "#case=gone")
    script = 'gate() { printf "%s\\0" "$@"; }'
    for _ in ids:
        page.keyboard.press("j")
        script += "\n" + page.text_content("#case code")
    words = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout.decode()
    options = [f"--case={id}" if id.startswith("-") else f"--case\0{id}" for id in ids]
    assert words == "".join(f"run\0my evals/gate.yaml\0{option}\0--judge\0local\0" for option in options)


def test_the_policy_blocks_scripts_and_requests_that_reach_the_page(show):
    intruder = b"<script>document.body.dataset.ran = 1</script><img src='pixel.png'>"
    page = show(render_html(shop()).replace(b"<main>", b"<main>" + intruder))
    assert page.get_attribute("body", "data-ran") is None
    violations = " ".join(show.problems)
    assert "script-src" in violations
    assert "img-src" in violations
    show.problems.clear()


def test_a_diff_holds_exactly_the_old_and_the_new_text(show):
    dice = random.Random(7)

    def text(most=None):
        return "".join(
            dice.choices(
                ["a", "bb", " ", " ", "\n", "。", "退", "🙂", "🙃"], k=dice.randint(1, most) if most else 100
            )
        )

    pairs = [
        (start + text(40) + end, start + text(40) + end)
        for start, end in [(text(), text()) for _ in range(40)]
    ]
    cases = [
        case(str(n), output=new, before=Before(status="pass", output=old))
        for n, (old, new) in enumerate(pairs)
    ]
    page = show(run_of(cases), "#case=0")
    read_each = """(count) => Array.from({ length: count }, () => {
        const nodes = [...document.querySelector(".diff .text").childNodes];
        document.getElementById("next").click();
        const without = (tag) => nodes.map((node) => (node.nodeName === tag ? "" : node.textContent));
        return [without("INS").join(""), without("DEL").join("")];
    })"""
    assert page.evaluate(read_each, len(pairs)) == [list(pair) for pair in pairs]


@pytest.mark.slow
def test_huge_outputs_are_shown_in_parts(show):
    lines = [f"line {index} of a long answer\n" for index in range(60_000)]
    old = Before(status="pass", output="".join(lines))
    edited = case("edited", output=old.output.replace("line 30000 ", "row 30000 "), before=old)
    rewritten = case("rewritten", output="".join(reversed(lines)), before=old)
    prose = Before(status="pass", output="".join(f"Fact {index} is true. " for index in range(1000)))
    scattered = case("scattered", output=prose.output.replace("99 is true", "99 is false"), before=prose)
    page = show(run_of([edited, rewritten, scattered]), "#case=edited")
    assert texts(page, ".diff del, .diff ins") == ["line", "row"]
    page.keyboard.press("j")
    assert len(page.text_content("#case")) < 15_000
    page.click(".output button")
    assert page.text_content(".output .text") == rewritten.output[:106_000]
    page.keyboard.press("j")
    assert texts(page, ".diff ins") == [f" Fact {index} is false." for index in range(99, 1000, 100)]
