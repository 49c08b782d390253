"""Recorded replies on disk. Pull requests from forks can read this file, so it holds no secret."""

import hashlib
import os
import time
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from gate.cache import Cache
from gate.masking import Secrets
from gate.text import digest

FILE = "recordings-1.sqlite"  # the number is the format
LARGEST_REPLY = 32_000_000


class RecordingFile(Cache):
    file_name, table = FILE, "recordings"


class Slot(NamedTuple):
    """Which sample of a request's replies is meant."""

    request: str  # its digest
    case: str = ""  # the digest of the case's id; empty for a call that belongs to none
    attempt: int = 0
    occurrence: int = 0  # of this request within the attempt


@dataclass(slots=True, kw_only=True)
class Recording:
    content: bytes
    content_type: str
    seconds: float  # that the call took
    added: float = 0  # the part of that which no earlier call of the attempt overlapped
    cost: float | None = None
    run: float = 0  # when the run that made it started
    salt: str = ""  # set if the content is encrypted
    secrets: list[str] = field(default_factory=list)  # salted digests of those that decrypt it


class Recordings:
    def __init__(self, folder: Path | None, secrets: Secrets, live: bool) -> None:
        self.file = RecordingFile(folder)
        self.are_kept = folder is not None
        self.secrets, self._live, self._run = secrets, live, time.time()

    def find(self, slot: Slot, request: str, any_case: bool = False) -> Recording | None:
        """`request` is the text that the slot has the digest of.

        A case with no recording of its own, such as a renamed one, is given another case's from an
        earlier run. `any_case` allows one from this run too.
        """
        found = self._read(digest(slot))
        if not found and (other := self.file.get(_any_case(slot))):
            found = self._read(other.decode())
            found = found if found and (any_case or found.run != self._run) else None
        if not found or (self._live and found.run != self._run):
            return None
        # When the first attempt is recorded afresh, the later ones may be from before the model drifted.
        first = self._read(digest(slot._replace(attempt=0))) if slot.attempt else None
        return None if first and first.run > found.run else self._decrypted(found, request)

    def add(self, slot: Slot, request: str, recording: Recording, whole_text: str) -> None:
        """`whole_text` is the reply with a stream's pieces joined, as a secret may span several."""
        if not self.are_kept or len(recording.content) > LARGEST_REPLY:
            return
        stored = replace(recording, content=zlib.compress(recording.content, 1), run=self._run)
        text = whole_text + recording.content.decode(errors="replace")
        if self.secrets.mask(text) != text:
            # A masked reply could change the verdict. Only a run that has the secret can read this one.
            held, stored.salt = self.secrets.held_in(text), os.urandom(16).hex()
            stored.secrets = [digest(stored.salt, secret) for secret in held]
            stored.content = _cipher(stored.content, stored.salt, request, held)
        head = to_json(replace(stored, content=b""))
        self.file.put(digest(slot), head + b"\n" + stored.content)
        self.file.put(_any_case(slot), digest(slot).encode())

    def note(self, *name: str) -> Any:
        """A fact that an earlier run left."""
        stored = self.file.get(digest("note", name))
        return from_json(stored) if stored else None

    def leave_note(self, value: Any, *name: str) -> None:
        if self.are_kept:
            self.file.put(digest("note", name), to_json(self.secrets.mask(value)))

    def _read(self, key: str) -> Recording | None:
        head, _, content = (self.file.get(key) or b"").partition(b"\n")
        return Recording(**from_json(head) | {"content": content}) if head else None

    def _decrypted(self, stored: Recording, request: str) -> Recording | None:
        content = stored.content
        if stored.salt:
            known = {digest(stored.salt, secret): secret for secret in self.secrets.values}
            if not known.keys() >= set(stored.secrets):
                return None
            content = _cipher(content, stored.salt, request, [known[each] for each in stored.secrets])
        return replace(stored, content=zlib.decompress(content))


def _any_case(slot: Slot) -> str:
    return digest("any case", slot._replace(case=""))


def _cipher(data: bytes, salt: str, request: str, secrets: list[str]) -> bytes:
    """Encrypts and decrypts, with SHAKE-256 as the key stream.

    A secret in a reply is one that gate knows, or one that the request held, so those are the key.
    """
    stream = hashlib.shake_256(to_json([salt, request, secrets])).digest(len(data))
    return (int.from_bytes(data) ^ int.from_bytes(stream)).to_bytes(len(data))
