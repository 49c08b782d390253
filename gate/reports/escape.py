"""Keeping text as text in a log, in Markdown and in a shell command."""

import re
import shlex
from itertools import groupby
from urllib.parse import quote

from gate.text import clip

_LINE_BREAK = re.compile("\r\n?|[\x85\u2028\u2029]")
# Controls, direction overrides, and the code points that UTF-8 or XML cannot hold.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_TERMINAL_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)")
# GitHub's runner ignores zero-width characters when it looks for a command in a log line.
_ZERO_WIDTH = "[\xad\u034f\u200b-\u200f\u2060\ufe0f\ufeff]*"
_LOG_COMMAND = re.compile(
    rf"^[^\n!-~]*:(?={_ZERO_WIDTH}:)|#{_ZERO_WIDTH}#{_ZERO_WIDTH}(?:vso)?(?=\[)", re.MULTILINE
)
_BACKTICKS = re.compile("`+")
_MOST_BACKTICKS = 16  # cmark stops counting long runs, so one could close any span or fence
_QUOTED_OR_PLAIN = re.compile(r"`([^`]+)`|([^ `](?:[^`]*[^ `])?|[ `])")
_MARKUP = re.compile(
    r"""[\\`*~\[\]<>|@#] | &\w | \$(?!\d)       # markup, mentions, references, entities, maths
      | (?<![^\W_])_ | _(?![^\W_])              # emphasis, which an underscore inside a word is not
      | :// | www\. | gh-\d                     # links to pages and issues
      | :[\w+-]*:                               # emoji, some of which are images""",
    re.VERBOSE | re.IGNORECASE,
)
_LIST_MARKER = re.compile(r"[-+=]|\d+[.)](?: |$)")


def visible(text: str) -> str:
    """Lines end in a line feed, and other unprintable characters are spelled out."""
    if text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], _LINE_BREAK.sub("\n", text))


def log_safe(text: str) -> str:
    """Text that can neither drive a terminal nor give a CI runner a command. Lines and tabs stay."""
    return _LOG_COMMAND.sub(r"\g<0> ", visible(_TERMINAL_SEQUENCE.sub("", text)))


def one_line(text: str, limit: int) -> str:
    return " ".join(clip(text, limit).split())


def _code_safe(text: str) -> str:
    """Safe inside Markdown code: the comment's source is logged, and searched for gate's HTML marker."""
    text = log_safe(visible(text)).replace("<!--", "<! --")
    return _BACKTICKS.sub(lambda run: clip(run[0], _MOST_BACKTICKS), text)


def _longest_backticks(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)


def code(text: str, limit: int = 80) -> str:
    """A Markdown code span, on one line."""
    text = _code_safe(clip(text, limit)).replace("\n", " ") or " "
    ticks = "`" * (_longest_backticks(text) + 1)
    padding = " " if text.strip(" ") and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def fence(text: str, language: str = "text") -> str:
    """A Markdown code block."""
    text = _code_safe(text)
    ticks = "`" * max(3, _longest_backticks(text) + 1)
    return f"{ticks}{language}\n{text}\n{ticks}"


def prose(sentence: str, limit: int = 400) -> str:
    """One line of Markdown in which `quoted` parts, and any that GitHub could format, are code.

    Backslashes would not do: GitHub finds mentions and references in the rendered text.
    """
    parts = _QUOTED_OR_PLAIN.findall(visible(one_line(sentence, limit)))
    pieces = [
        (bool(quoted or _MARKUP.search(rest) or (index == 0 and _LIST_MARKER.match(rest))), quoted or rest)
        for index, (quoted, rest) in enumerate(parts)
    ]
    # Spans that touch are joined, or their backticks would run together.
    runs = (
        (is_code, "".join(text for _, text in run))
        for is_code, run in groupby(pieces, lambda piece: piece[0])
    )
    return "".join(code(text, len(text)) if is_code else text for is_code, text in runs)


def link(markdown: str, url: str | None) -> str:
    """The result of `code` as a link, where there is a web address to link to."""
    target = link_target(url)
    return f"[{markdown}]({target})" if target else markdown


def link_target(url: str | None) -> str | None:
    return quote(url, safe=":/?=&%#") if url and url.startswith(("https://", "http://")) else None


def cell(markdown: str) -> str:
    """The result of `code` or `prose`, for use in a table."""
    return markdown.replace("|", "\\|")


def shell_word(text: str) -> str:
    """One argument for a shell, spelled so that `log_safe` and `fence` have nothing to alter."""
    if visible(text) != text or "\n" in text or "\t" in text:
        octets = text.encode(errors="surrogatepass")
        return "$'" + re.sub(rb"[^\w ./-]", lambda byte: b"\\%03o" % ord(byte[0]), octets).decode() + "'"
    quoted = "'='" + shlex.quote(text[1:]) if text.startswith("=") else shlex.quote(text)  # zsh expands =NAME
    return quoted if quoted == text or _code_safe(quoted) == quoted else re.sub("[#!`]", r"\g<0>''", quoted)
