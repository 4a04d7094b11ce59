"""Assembles the commands and runs the one that was asked for."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

import tieout
from tieout.cli import commands
from tieout.cli.console import FAILED_ON_REQUEST, UNREADABLE, complain
from tieout.core.compiled import is_compiled
from tieout.core.problems import InputError

# Imports and evidence graphs make many objects and no garbage, so Python's usual 700 only wastes time.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tieout {tieout.__version__}")
        raise typer.Exit


def _show_whether_compiled(asked: bool) -> None:
    if asked:
        compiled = is_compiled()
        print(
            "compiled" if compiled else "not compiled: the results are the same, but large batches are slower"
        )
        raise typer.Exit(0 if compiled else FAILED_ON_REQUEST)


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
    compiled: Annotated[
        bool,
        typer.Option(
            "--compiled",
            callback=_show_whether_compiled,
            is_eager=True,
            help="Say if the engine is compiled.",
        ),
    ] = False,
) -> None:
    """Re-perform a calculation from its records, and prove every figure."""


def build_app(wanted: str | None = None) -> typer.Typer:
    """The whole command line; or, to start faster, only the command named."""
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
    )
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in names else names:
        import_module(f"{commands.__name__}.{name}").register(app)
    return app


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # skips the last collection, so a command must close its own files
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a Windows pipe would otherwise refuse ₹ and ◄
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="tieout")
    except InputError as failure:
        for problem in failure.problems:
            complain(f"{problem.severity}: {problem}")
        sys.exit(UNREADABLE)
