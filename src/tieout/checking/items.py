"""The units of a batch: each path, and then its bytes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from tieout.core.problems import InputError, Problem
from tieout.core.sources import Bundle
from tieout.intake.bundles import StrPath, case_name, discover_as_text, read_bundle

R = TypeVar("R")


@dataclass(slots=True)
class Item(Generic[R]):
    """One path's bytes, or the reasons that they could not be read."""

    bundle: Bundle
    problems: Sequence[Problem] = ()
    known: R | None = None  # what an earlier run made of it


# An item, or the path at which any process on this machine can read it.
Found = Item[R] | str


def find(paths: Sequence[StrPath], extra_files: Mapping[str, bytes]) -> Iterator[Found[R]]:
    """A path that the user gave is read at once: it may be a pipe, which only this process can read."""
    given = {str(Path(path)) for path in paths}
    return (opened(extra_files, each) if each in given else each for each in discover_as_text(paths))


def opened(extra_files: Mapping[str, bytes], found: Found[R]) -> Item[R]:
    if not isinstance(found, str):
        return found
    try:
        bundle = read_bundle(found)
    except InputError as failure:
        path = Path(found)
        return Item(Bundle(case_name(path), found, path.name, {}), failure.problems)
    return Item(bundle.with_files(extra_files) if extra_files else bundle)


def bytes_held(found: Found[R]) -> int:
    return 0 if isinstance(found, str) else sum(map(len, found.bundle.files.values()))
