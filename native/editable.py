"""Lends an editable install its compiled modules, for as long as the source has not been edited.

It is installed as a package, beside those modules and a list of the source files as they then were. A `.pth`
file imports it whenever Python starts, so it imports little itself.
"""

import os
import sys
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location

_HERE = os.path.dirname(__file__)


class CompiledModules:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not name.startswith("tieout."):
            return None
        built = os.path.join(_HERE, *name.split(".")) + EXTENSION_SUFFIXES[0]
        return spec_from_file_location(name, built) if os.path.exists(built) and _is_current() else None


@cache
def _is_current() -> bool:
    """Every module counts, since the types of those that are not compiled are built into their callers."""
    import json

    package = sys.modules["tieout"].__path__[0]
    with open(os.path.join(_HERE, "sources.json"), "rb") as sources:
        return all(_is_same(f"{package}{os.sep}{name}", *was) for name, *was in json.load(sources))


def _is_same(path: str, modified: int, digest: str) -> bool:
    try:
        if os.stat(path).st_mtime_ns == modified:
            return True
        from hashlib import sha256

        with open(path, "rb") as source:
            return sha256(source.read()).hexdigest() == digest
    except FileNotFoundError:
        return False


if os.environ.get("TIEOUT_COMPILE") != "0":
    sys.meta_path.insert(0, CompiledModules)
