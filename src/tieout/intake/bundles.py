"""From the paths that a user gives to the bytes of each case."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from tieout.core.problems import InputError, error
from tieout.core.sources import CASE_FILE, Bundle
from tieout.intake.limits import FILE_BYTES, MEGABYTE

RULINGS_FILE = "rulings.jsonl"
DRAFT_FILE = f"{CASE_FILE}.draft"  # terms that nobody has confirmed yet

_CASE_SUFFIXES = (".txt", ".toml")
_HIDDEN = (".", "~$")  # dot files, and the lock files of an open workbook


def discover(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Path]:
    """Each case file or case folder, in the order given; within a folder of cases, by name.

    A path that holds no case is passed on, so that reading it reports why.
    """
    for path in map(Path, paths):
        if path.name == CASE_FILE:
            yield path.parent
        elif not path.is_dir():
            yield path
        else:
            cases = _cases_in(path)
            yield next(cases, path)
            yield from cases


def _cases_in(folder: Path) -> Iterator[Path]:
    try:
        with os.scandir(folder) as entries:
            names, folders = [], set()
            for entry in (entry for entry in entries if not entry.name.startswith(_HIDDEN)):
                if entry.is_dir():
                    folders.add(entry.name)
                if entry.name in folders or entry.name.lower().endswith((*_CASE_SUFFIXES, DRAFT_FILE)):
                    names.append(entry.name)
    except OSError:
        yield folder
        return
    if CASE_FILE in names or DRAFT_FILE in names:
        yield folder
        return
    names.sort(reverse=True)
    while names:
        name = names.pop()  # kept in the list, it would also stay in pathlib's table of interned names
        path = folder / name
        if name not in folders:
            yield path
        elif not path.is_symlink() or (path / CASE_FILE).exists():  # a linked folder could loop
            yield from _cases_in(path)


def rulings_path(path: Path) -> Path:
    """Where the rulings on a case are kept: inside a case folder, or beside a case file."""
    return path / RULINGS_FILE if path.is_dir() else Path(_rulings_beside(path))


def _rulings_beside(file: Path) -> str:
    return f"{file}.{RULINGS_FILE}"


def case_name(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.stem


def read_bundle(path: Path) -> Bundle:
    try:
        if path.is_dir():
            return Bundle(case_name(path), str(path), CASE_FILE, _folder_files(path))
        files = {path.name: read_file(path)}
        if os.access(rulings := _rulings_beside(path), os.F_OK):  # cheaper than making a `Path` for each case
            files[RULINGS_FILE] = read_file(Path(rulings))
        return Bundle(path.stem, str(path), path.name, files)
    except OSError as failure:
        raise InputError(error(f"cannot be read: {failure.strerror}", path.name or str(path))) from None


def _folder_files(folder: Path) -> dict[str, bytes]:
    if not (folder / CASE_FILE).is_file():
        if (folder / DRAFT_FILE).exists():
            message = f"these terms are a draft; compare them with the papers, then rename it {CASE_FILE}"
            raise InputError(error(message, DRAFT_FILE))
        raise InputError(error(f"no case file or {CASE_FILE} in this folder; `tieout new` writes a starter"))
    files = {}
    for path in sorted(folder.iterdir()):
        if path.name.startswith(_HIDDEN) or not path.is_file():
            continue
        if path.resolve().parent != folder.resolve():
            raise InputError(error("this links to a file outside the case folder; copy it in", path.name))
        files[path.name] = read_file(path)
    return files


def read_file(path: Path) -> bytes:
    """A file's bytes, within the size limit."""
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > FILE_BYTES else file.read(size or FILE_BYTES)  # a pipe has no size
    except FileNotFoundError:
        raise InputError(error("no such file or folder", path.name)) from None
    except OSError as failure:
        raise InputError(error(f"cannot be read: {failure.strerror}", path.name)) from None
    if size > FILE_BYTES:
        raise InputError(error(f"larger than the limit of {FILE_BYTES // MEGABYTE} MB", path.name))
    return data
