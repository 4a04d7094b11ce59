"""The public functions."""

from collections.abc import Iterator

from tieout.checking.batch import check_paths
from tieout.checking.results import Result
from tieout.intake.bundles import StrPath
from tieout.reading.reader import DEFAULT_READER


def check(*paths: StrPath, reader: str = DEFAULT_READER, scheme: StrPath | None = None) -> list[Result]:
    """Check case files, case folders or folders of them. Gives one result a case, in input order.

    A case that cannot be read does not raise: its result has the status `error` and lists the problems.
    An unknown reader, or a scheme file that cannot be opened, raises ValueError.
    """
    return list(iter_check(*paths, reader=reader, scheme=scheme))


def iter_check(
    *paths: StrPath, reader: str = DEFAULT_READER, scheme: StrPath | None = None
) -> Iterator[Result]:
    """Like `check`, one result at a time, so that a large batch runs in constant memory."""
    return (result for checked in check_paths(paths, reader, scheme) for result in checked.results)
