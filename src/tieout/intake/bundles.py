"""From the paths that a user gives to the bytes of each case."""

import io
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from tieout.core.problems import InputError, error
from tieout.core.sources import CASE_FILE, Bundle
from tieout.intake.limits import FILE_BYTES, MEGABYTE

StrPath = str | os.PathLike[str]

RULINGS_FILE = "rulings.jsonl"
DRAFT_FILE = f"{CASE_FILE}.draft"  # terms that nobody has confirmed yet

_CASE_SUFFIXES = (".txt", ".toml")
_HIDDEN = (".", "~$")  # dot files, and the lock files of an open workbook


def discover(paths: Iterable[StrPath]) -> Iterator[Path]:
    """Each case file or case folder, in the order given; within a folder of cases, by name.

    A path that holds no case is passed on, so that reading it reports why.
    """
    return map(Path, discover_as_text(paths))


def discover_as_text(paths: Iterable[StrPath]) -> Iterator[str]:
    """The same for a batch, where a `Path` for each case would cost more than reading its file."""
    for path in map(Path, paths):
        if path.name == CASE_FILE:
            yield str(path.parent)
        elif not path.is_dir():
            yield str(path)
        else:
            cases = _cases_in(path)
            yield next(cases, str(path))
            yield from cases


def _cases_in(folder: Path) -> Iterator[str]:
    try:
        with os.scandir(folder) as entries:
            names, folders = [], set()
            for entry in entries:
                if entry.name.startswith(_HIDDEN):
                    continue
                if entry.is_dir():
                    folders.add(entry.name)
                if entry.name in folders or entry.name.lower().endswith((*_CASE_SUFFIXES, DRAFT_FILE)):
                    names.append(entry.name)
    except OSError:
        yield str(folder)
        return
    if CASE_FILE in names or DRAFT_FILE in names:
        yield str(folder)
        return
    names.sort()
    prefix = str(folder / CASE_FILE).removesuffix(CASE_FILE)
    for name in names:
        if name not in folders:
            yield prefix + name
        elif not (path := folder / name).is_symlink() or (path / CASE_FILE).exists():  # a link could loop
            yield from _cases_in(path)


def rulings_path(path: Path) -> Path:
    """Where the rulings on a case are kept: inside a case folder, or beside a case file."""
    return path / RULINGS_FILE if path.is_dir() else Path(_rulings_beside(path))


def _rulings_beside(file: StrPath) -> str:
    return f"{file}.{RULINGS_FILE}"


def case_name(path: Path) -> str:
    return path.resolve().name if path.is_dir() else _stem(path.name)


def _stem(name: str) -> str:
    stem, _, suffix = name.rpartition(".")
    return stem if stem and suffix else name


def read_bundle(path: StrPath) -> Bundle:
    source = os.fspath(path)
    try:
        return _file_bundle(source)
    except InputError:
        if not os.path.isdir(source):  # asked only now, since most cases are files
            raise
    folder = Path(source)
    try:
        return Bundle(case_name(folder), source, CASE_FILE, _folder_files(folder))
    except OSError as failure:
        raise InputError(error(f"cannot be read: {failure.strerror}", folder.name or source)) from None


def _file_bundle(source: str) -> Bundle:
    name = os.path.basename(source)
    files = {name: read_file(source)}
    if os.access(rulings := _rulings_beside(source), os.F_OK):
        files[RULINGS_FILE] = read_file(rulings)
    return Bundle(_stem(name), source, name, files)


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


def read_file(path: StrPath) -> bytes:
    """A file's bytes, within the size limit."""
    try:
        with io.FileIO(path) as file:
            if (size := os.fstat(file.fileno()).st_size) <= FILE_BYTES:
                return _whole(file, size)
        cause = f"larger than the limit of {FILE_BYTES // MEGABYTE} MB"
    except FileNotFoundError:
        cause = "no such file or folder"
    except OSError as failure:
        cause = f"cannot be read: {failure.strerror}"
    raise InputError(error(cause, Path(path).name))


def _whole(file: io.FileIO, size: int) -> bytes:
    """One read is usually enough, but a pipe has no size and a network drive may give a file in parts."""
    data = file.read(size)
    if size and len(data) == size:
        return data
    with io.BufferedReader(file) as rest:
        return data + rest.read(FILE_BYTES - len(data))
