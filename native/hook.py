"""Adds the compiled modules to a wheel, if they can be built. `TIEOUT_COMPILE` forbids (0) or insists (1)."""

import json
import os
import subprocess
import sys
import tempfile
from hashlib import sha256
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# mypyc's output differs from release to release, so only the one that the tests ran on is used.
COMPILER = ["mypy==2.5.0", "setuptools"]
_LENDER = "_tieout_compiled"


class Compile(BuildHookInterface):
    _scratch: tempfile.TemporaryDirectory[str] | None = None

    def dependencies(self) -> list[str]:
        return [] if _asked() == "0" else COMPILER

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if _asked() == "0":
            return
        self._scratch = tempfile.TemporaryDirectory()
        folder = Path(self._scratch.name)
        if subprocess.call([sys.executable, Path(self.root, "native", "build.py"), folder]):
            if _asked() == "1":
                raise RuntimeError("tieout could not be compiled, and TIEOUT_COMPILE=1 insists on it")
            self.app.display_warning("tieout could not be compiled, so it is installed as plain Python")
            return
        built = list(folder.rglob(f"*{EXTENSION_SUFFIXES[0]}"))
        if version == "editable":
            build_data["force_include_editable"] |= self._lent(folder, built)
        else:
            build_data["force_include"] |= {str(path): str(path.relative_to(folder)) for path in built}
        build_data.update(infer_tag=True, pure_python=False)

    def _lent(self, folder: Path, built: list[Path]) -> dict[str, str]:
        """Among the source files, compiled modules would hide every edit. See `editable.py`."""
        package = folder / "tieout"  # a copy, with the times of the files that it was made from
        sources = [
            (str(path.relative_to(package)), path.stat().st_mtime_ns, sha256(path.read_bytes()).hexdigest())
            for path in package.rglob("*.py")
        ]
        (folder / "sources.json").write_text(json.dumps(sources))
        (folder / "start.pth").write_text(f"import {_LENDER}\n")
        return {
            **{
                str(path): str(_LENDER / path.relative_to(folder))
                for path in [*built, folder / "sources.json"]
            },
            str(Path(self.root, "native", "editable.py")): f"{_LENDER}/__init__.py",
            str(folder / "start.pth"): f"{_LENDER}.pth",
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._scratch:
            self._scratch.cleanup()


def _asked() -> str:
    asked = os.environ.get("TIEOUT_COMPILE", "")
    if asked not in ("", "0", "1"):
        raise ValueError(f"TIEOUT_COMPILE is {asked!r}; expected 0 or 1")
    return asked
