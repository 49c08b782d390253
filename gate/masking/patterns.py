"""Regular expressions for secrets."""

import base64
import html
import json
import re
from functools import cache

# KEY_SHAPES, PLACES and `however_escaped` must also suit Rust's engine, which has no look-around.
_B62, _B64 = "[A-Za-z0-9]", "[A-Za-z0-9_-]"

KEY_SHAPES = "|".join(
    [
        rf"sk-(?:proj|svcacct|admin|ant)-{_B64}{{20,}}",  # OpenAI, Anthropic
        rf"sk-(?:{_B62}{{1,8}}-){{0,2}}[A-Za-z0-9_]{{20}}{_B64}*",  # and the many that imitate them
        rf"(?:gsk_|xai-|pplx-|hf_|r8_|npm_|whsec_|gh[pousr]_){_B62}{{30,}}",
        rf"(?:github_pat_|glpat-|nvapi-|pcsk_|lsv2_|tvly-|pypi-AgE|GOCSPX-|AIza|ya29\.){_B64}{{20,}}",
        rf"[rs]k_(?:live|test)_{_B62}{{16,}}",  # Stripe
        r"(?:AKIA|ASIA)[A-Z0-9]{16}",  # AWS
        rf"(?:xox[abeprs]|xapp)-[0-9]{_B64}{{10,}}",  # Slack
        rf"SG\.{_B64}{{16,}}\.{_B64}{{16,}}",  # SendGrid
        rf"eyJ{_B64}{{8,}}\.eyJ{_B64}{{8,}}\.{_B64}*",  # JSON Web Token
        r"-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/= \r\n\\]{40,}(?:-----END [A-Z ]*-----)?",
    ]
)

_IN_URL = r"""[^ \t\r\n"'`<>{}$/?#,\\]"""
_PARAMETER = (
    r"(?i:(?:api|access|auth|client|refresh|subscription)[_-]?(?:key|token|secret)|token|secret|password)"
)
# What stands before a credential, the credential, and what stands after it.
PLACES = [
    (r":\\*/\\*/[A-Za-z0-9._%+-]*:", f"{_IN_URL}+", "@"),
    (r":\\*/\\*/", f"{_B64}{{20,}}", "(?::[A-Za-z*-]*)?@"),
    (rf"[?&;]{_PARAMETER}=", "[A-Za-z0-9_.~%+/=-]{8,}", ""),
    (
        r"[?&;](?:key|sig|(?:X-[A-Za-z]+-)?[Ss]ignature|X-Amz-Security-Token)=",
        "[A-Za-z0-9_%+/=]{16}[A-Za-z0-9_%+/=-]*",
        "",
    ),
    (r"""(?:Bearer|[Aa]uthorization[\\"': =]+(?:Basic|Token)) """, "[A-Za-z0-9_.~+/=-]{19,}[A-Za-z0-9=]", ""),
    (r"hooks\.slack\.com/services/", "[A-Za-z0-9/]{20,}", ""),
]


@cache
def longest_run(spelling: str) -> str:
    """No escaping changes letters and digits, so a text without these cannot hold the secret."""
    return max(re.split(r"[^A-Za-z0-9]", spelling), key=len)


@cache
def known_pattern(spelling: str, is_base64: bool) -> re.Pattern[str]:
    # In base64, the next character holds the secret's last bits.
    return re.compile(however_escaped(spelling) + ("[A-Za-z0-9+/]?=*" if is_base64 else ""))


@cache
def shapes() -> list[re.Pattern[str]]:
    """Credentials that gate never saw. Each is its pattern's first group."""
    word_start = r"(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})"
    placeholder = r"[A-Z_]+(?![\w.~%+/=-])"  # such as YOUR_API_KEY
    return [
        re.compile(f"(?:{word_start})({KEY_SHAPES})"),
        *(re.compile(f"{before}(?!{placeholder})({value}){after}") for before, value, after in PLACES),
    ]


def base64_spellings(secret: str) -> set[str]:
    """The characters that encode nothing but the secret, for each of the three places where it can start."""
    spellings = set()
    for shift in range(3):
        data = bytes(shift) + secret.encode()
        for encode in (base64.b64encode, base64.urlsafe_b64encode):
            spellings.add(encode(data).decode()[(0, 2, 3)[shift] : len(data) * 4 // 3])
    return spellings


def however_escaped(text: str) -> str:
    """Matches the text, with any of its characters escaped as in a URL, JSON, HTML or Python's `repr`."""
    return "".join(map(_character, text))


@cache
def _character(char: str) -> str:
    if char.isascii() and char.isalnum():
        return char
    data = char.encode()
    escapes = {char, html.escape(char), json.dumps(char)[1:-1], ascii(char)[1:-1], repr(data)[2:-1]}
    escapes |= {f"\\u{ord(char):04x}", f"&#{ord(char)};", "+" if char == " " else char}
    forms = {r"\\*" + _literal(escape).removeprefix(r"\\") for escape in escapes if char != "\\"} or {r"\\+"}
    percent = "".join(f"%(?:25)?{byte:02x}" for byte in data)
    return f"(?i:{'|'.join(sorted(forms, key=len, reverse=True))}|{percent})"


def _literal(text: str) -> str:
    return re.sub(r"[.+*?()|\[\]{}^$\\]", r"\\\g<0>", text)
