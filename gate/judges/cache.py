"""Verdicts on disk."""

from gate.cache import Cache

FILE = "verdicts-1.sqlite"  # the number is the format


class VerdictCache(Cache):
    file_name, table = FILE, "verdicts"
