"""Measures tieout's speed against its targets, and prints the table that docs/performance.md holds."""

import argparse
import compileall
import os
import platform
import re
import tempfile
from pathlib import Path

from timing.measures import MEASURES, Bench

import tieout
from tieout.checking.batch import cores
from tieout.core.compiled import is_compiled

PAGE = Path(__file__).resolve().parents[1] / "docs" / "performance.md"
TABLE = re.compile(r"(?<=<!-- speed -->\n).*?(?=<!-- /speed -->)", re.DOTALL)
FULL_SIZE = 10_000


def options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=f"any of {', '.join(MEASURES)}")
    parser.add_argument("--files", type=int, default=FULL_SIZE, help="the size of the batch")
    parser.add_argument("--rounds", type=int, default=5, help="how often each side runs")
    parser.add_argument("--cpu", action="store_true", help="count processor time; leaves out `jobs`")
    parser.add_argument("--write", action="store_true", help="put the table in docs/performance.md")
    chosen = parser.parse_args()
    if unknown := [name for name in chosen.measures if name not in MEASURES]:
        parser.error(f"there is no measure {unknown[0]!r}; expected one of: {', '.join(MEASURES)}")
    if chosen.write and (chosen.measures or chosen.cpu or chosen.files != FULL_SIZE):
        parser.error("--write takes every measure, at full size and by the clock")
    return chosen


def table(chosen):
    load = os.getloadavg()[0]
    yield "| Measure | Against | Result | Target | Met |"
    yield "|---|---|---|---|---|"
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), chosen.files, chosen.rounds, chosen.cpu)
        for name in chosen.measures or MEASURES:
            for *cells, met in MEASURES[name](bench):
                yield f"| {' | '.join([*cells, {True: 'yes', False: '**no**', None: ''}[met]])} |"
    machine = f"{cores()} cores ({platform.machine()}, {platform.system()})"
    yield ""
    yield f"Python {platform.python_version()} on {machine}, with a load average of {load:.1f} at the start."
    times = "processor time" if chosen.cpu else "by the clock"
    engine = "compiled" if is_compiled() else "not compiled"
    yield f"The engine is {engine}. Rounds: {chosen.rounds}. Times are {times}."


def main():
    chosen, text = options(), ""
    # As pip leaves an installed package, and as a user's shell runs it.
    compileall.compile_dir(Path(tieout.__file__).parent, quiet=1)
    os.environ.pop("PYTHONUNBUFFERED", None)
    for line in table(chosen):
        print(line, flush=True)
        text += f"{line}\n"
    if chosen.write:
        PAGE.write_text(TABLE.sub(lambda _: text, PAGE.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main()
