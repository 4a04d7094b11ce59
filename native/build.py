"""Copies the package to a folder and compiles its busiest modules there: `python native/build.py FOLDER`."""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path
from typing import Any

from lowering import lowered
from mypyc.build import mypycify
from setuptools import setup
from setuptools.command.build_ext import build_ext

PACKAGE = Path(__file__).resolve().parents[1] / "src" / "tieout"
MODULES = Path(__file__).with_name("modules.txt")

_MYPY_OPTIONS = (
    # The same types in every build, whatever else is installed.
    *("--no-site-packages", "--ignore-missing-imports", "--follow-imports=silent"),
    # Lowering hides from mypy that a record is a dataclass, and it would refuse to `replace` one.
    "--disable-error-code=type-var",
)
_DIRECT_CALLS = ["-fvisibility=hidden", "-fno-plt"] if sys.platform == "linux" else []
_PRINT_EXAMPLES = """
import sys
sys.path.insert(0, {folder!a})
import tieout, tieout.core.compiled
assert tieout.core.compiled.is_compiled() is {compiled}
for result in tieout.check("examples/grain", "examples/aid", reader="keywords"):
    print(ascii(result.to_json()))
"""


class OnEveryCore(build_ext):
    """setuptools compiles an extension's files one after another, and nearly all are in one extension."""

    def build_extensions(self) -> None:
        compile_files = self.compiler.compile

        def compile_each(sources: list[str], **options: Any) -> list[str]:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                return [name for (name,) in pool.map(lambda each: compile_files([each], **options), sources)]

        self.compiler.compile = compile_each
        super().build_extensions()


def modules() -> list[Path]:
    patterns = [line for line in MODULES.read_text().splitlines() if line and not line.startswith("#")]
    if lost := [pattern for pattern in patterns if not any(PACKAGE.glob(pattern))]:
        sys.exit(f"{MODULES.name} names {lost[0]}, which is not there")
    found = [path for pattern in patterns for path in sorted(PACKAGE.glob(pattern))]
    return [path.relative_to(PACKAGE.parent) for path in found if path.stem != "__init__"]


def build(folder: Path) -> None:
    _copy_package(folder)
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        _copy_package(Path())
        for path in modules():
            path.write_text(lowered(path.read_text(encoding="utf-8")), encoding="utf-8")
        arguments = [*_MYPY_OPTIONS, *map(str, modules())]
        extensions = mypycify(arguments, debug_level="0", multi_file=True, group_name="tieout._native")
        for extension in extensions:
            extension.extra_compile_args = [*extension.extra_compile_args, *_DIRECT_CALLS]
            extension.include_dirs.append("build/tieout")  # where mypyc puts the shared header
        setup(
            ext_modules=extensions,
            packages=[],
            cmdclass={"build_ext": OnEveryCore},
            script_args=["--quiet", "build_ext", "--build-lib", str(folder)],
        )
    if _example_rows(folder, compiled=True) != _example_rows(PACKAGE.parent, compiled=False):
        sys.exit("the compiled modules and their source disagree on the examples")


def _copy_package(folder: Path) -> None:
    shutil.rmtree(folder / PACKAGE.name, ignore_errors=True)
    shutil.copytree(PACKAGE, folder / PACKAGE.name, ignore=shutil.ignore_patterns("__pycache__"))


def _example_rows(folder: Path, *, compiled: bool) -> bytes:
    """With no site packages, among which an earlier build may stand ready to lend its modules."""
    program = _PRINT_EXAMPLES.format(folder=str(folder), compiled=compiled)
    return subprocess.check_output([sys.executable, "-I", "-S", "-B", "-c", program], cwd=PACKAGE)


if __name__ == "__main__":
    build(Path(sys.argv[1]).resolve())
