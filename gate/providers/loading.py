"""Loading the HTTP stack, which is most of a short run's start-up."""

from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from ssl import SSLContext


def load_client() -> SSLContext:
    """Import the client's packages, and return the TLS settings that it would make for itself.

    Certificates are read three times, twice by importing aiohttp. Another core does that meanwhile.
    """
    import httpx2

    import_module("httpcore2")  # both threads use it
    with ThreadPoolExecutor(1) as thread:
        certificates = thread.submit(httpx2.create_ssl_context)
        thread.submit(import_module, "aiohttp")
        import_module("openai")
    return certificates.result()
