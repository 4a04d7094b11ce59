"""Lends an editable install its compiled modules, for as long as their source has not been edited.

It is installed as a package that holds each compiled module beside the source that it was made from, and a
`.pth` file imports it.
"""

import os
import sys
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path

_BUILT = Path(__file__).parent / "tieout"


class CompiledModules:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        package, *parts = name.split(".")
        if package != "tieout" or not parts or not _is_current():
            return None
        built = Path(f"{_BUILT.joinpath(*parts)}{EXTENSION_SUFFIXES[0]}")
        return spec_from_file_location(name, built) if built.exists() else None


@cache
def _is_current() -> bool:
    """All or none, since compiled modules call each other directly."""
    package = Path(sys.modules["tieout"].__path__[0])
    pairs = ((copy, package / copy.relative_to(_BUILT)) for copy in _BUILT.rglob("*.py"))
    return all(source.is_file() and source.read_bytes() == copy.read_bytes() for copy, source in pairs)


if os.environ.get("TIEOUT_COMPILE") != "0":
    sys.meta_path.insert(0, CompiledModules)
