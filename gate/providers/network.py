"""What this machine's settings allow: the proxy, the certificates and the number of sockets."""

import os
from contextlib import suppress
from urllib.parse import urlsplit

from gate.errors import SetupError
from gate.files import open_file_limit
from gate.text import quote

SHARES = 8  # one model may use this fraction of the open files, which leaves room for a panel and a task


def proxy_for(url: str) -> str | None:
    if not any(name.lower().endswith("_proxy") for name in os.environ):
        return None
    from urllib.request import getproxies, proxy_bypass  # slow to import

    proxies, parts = getproxies(), urlsplit(url)
    scheme = parts.scheme if parts.scheme in proxies else "all"
    if scheme not in proxies or proxy_bypass(parts.netloc):
        return None
    proxy = proxies[scheme] if "://" in proxies[scheme] else f"http://{proxies[scheme]}"
    with suppress(ValueError):
        found = urlsplit(proxy)
        if found.scheme in ("http", "https") and found.hostname and found.port != 0:
            return proxy
    raise SetupError(
        f"{scheme.upper()}_PROXY is not the address of an HTTP proxy, and gate cannot use a SOCKS one",
        f"Set {parts.scheme.upper()}_PROXY to http://HOST:PORT, or add {parts.hostname} to NO_PROXY.",
    )


def check_network(url: str) -> None:
    proxy_for(url)
    if (file := os.environ.get("SSL_CERT_FILE")) and not os.path.isfile(file):
        cause = f"SSL_CERT_FILE names {quote(file, 200)}, which is not a file"
        raise SetupError(cause, "Point it at a PEM file of certificates, or unset it.")


def sockets_per_model() -> int:
    return max(open_file_limit() // SHARES, 2)
