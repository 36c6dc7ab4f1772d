"""Pickled messages on a socket of their own, which stray prints cannot reach."""

import os
import pickle
from typing import Any, NamedTuple

from clustercount.errors import ClusterCountError
from clustercount.runs.jobs import Status

HEADER = 8
CHUNK = 1 << 18


class Request(NamedTuple):
    """To a worker, which answers with events and then an `Ending`."""

    job: bytes  # pickled by itself, since its modules may need `import_path`
    folder: str | None  # None if the working directory has been deleted
    import_path: list[str]


class Ending(NamedTuple):
    status: Status
    value: object
    error: ClusterCountError | None
    cpu_seconds: float  # of the worker's whole life


class Channel:
    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self._received = bytearray()

    def send(self, message: Any) -> None:
        body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        header = len(body).to_bytes(HEADER)
        for piece in [header + body] if len(body) < CHUNK else [header, body]:
            left = memoryview(piece)
            while left:
                left = left[os.write(self.descriptor, left) :]

    def receive(self) -> list[Any]:
        """Read once, and return the messages that this completes. Raises EOFError at the end."""
        try:
            chunk = os.read(self.descriptor, CHUNK)
        except ConnectionError:
            chunk = b""
        if not chunk:
            raise EOFError
        self._received += chunk
        messages = []
        while len(self._received) >= (end := HEADER + int.from_bytes(self._received[:HEADER])):
            messages.append(pickle.loads(memoryview(self._received)[HEADER:end]))
            del self._received[:end]
        return messages
