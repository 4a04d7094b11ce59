"""Writes a file so that a crash or a full disk leaves either the old one or the new."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any


@contextmanager
def replacing(path: Path, *, binary: bool = False, private: bool = False) -> Iterator[IO[Any]]:
    """A draft, which takes the path's place if the block ends well. Only its owner can read a private one."""
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.part")
    draft.touch(0o600 if private else 0o666, exist_ok=False)
    try:
        with open_for_writing(draft, binary=binary) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def open_for_writing(path: Path, *, binary: bool) -> IO[Any]:
    return path.open("wb") if binary else path.open("w", encoding="utf-8", newline="")
