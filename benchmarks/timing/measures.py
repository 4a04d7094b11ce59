"""Each measure runs its two sides in turn, asserts that they agree, and keeps the best time of each."""

import filecmp
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal, localcontext
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tieout.checking.pipeline import load_cases
from tieout.core.exact import EXACT
from tieout.core.sources import Bundle
from tieout.evals.generate.corpus import generate, write
from tieout.procedures.grain.effects import Agreed
from tieout.procedures.grain.settlement import Settlement
from timing import corpus

HERE = Path(__file__).parent
TIEOUT = (sys.executable, "-m", "tieout", "check")


class Row(NamedTuple):
    measure: str
    against: str
    result: str
    target: str = ""
    met: bool | None = None


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0


@dataclass
class Bench:
    scratch: Path
    files: int
    rounds: int
    cpu: bool  # count processor time, which a busy machine disturbs less

    @cached_property
    def folder(self):
        return corpus.write_settlements(self.scratch / "cases", self.files)

    def command(self, output, *arguments):
        stopwatch = [sys.executable, "-S", HERE / "stopwatch.py", self.scratch / output, *arguments]
        wall, cpu, megabytes = map(float, subprocess.check_output(stopwatch).split())
        return Cost(cpu if self.cpu else wall, megabytes)

    def check(self, output, path, jobs=1, reader="tables"):
        options = ("--reader", reader, "--format", "json", "--jobs", str(jobs))
        return self.command(output, *TIEOUT, path, *options)

    def call(self, function):
        clock = time.process_time if self.cpu else time.perf_counter
        started = clock()
        function()
        return Cost(clock() - started)

    def best(self, *sides, rounds=None):
        turns = [[side() for side in sides] for _ in range(rounds or self.rounds)]
        return [min(costs) for costs in zip(*turns, strict=True)]

    def rows(self, output):
        with (self.scratch / output).open() as lines:
            yield from map(json.loads, lines)


def arithmetic(bench):
    from timing import rules_engine

    texts = list(islice((each for each in corpus.settlements() if each.count(" ST-") == 6), 200))
    cases = [load_cases(Bundle("a", "a.txt", "a.txt", {"a.txt": text.encode()}))[1][0] for text in texts]
    engine, facts = rules_engine.engine(), list(map(rules_engine.facts, texts))

    def by_tieout():
        nets = []
        with localcontext(EXACT):
            for case in cases:
                settlement = Settlement(case, Agreed(), case.terms.roundings[0])
                settlement.settle_loads({})
                nets.append(settlement.settle_net().value)
        return nets

    def by_zen():
        return [engine.evaluate("gsr", each, {"trace": True})["result"]["net"] for each in facts]

    assert by_tieout() == [Decimal(str(net)) for net in by_zen()]
    sides = partial(bench.call, by_tieout), partial(bench.call, by_zen)
    ours, theirs = (cost.seconds / len(cases) for cost in bench.best(*sides, rounds=5 * bench.rounds))
    yield Row(
        "GSR arithmetic with its evidence graph, six tickets",
        "GoRules ZEN with its trace",
        f"{theirs / ours:.1f}× as fast ({ours * 1e6:.0f} µs to {theirs * 1e6:.0f} µs)",
        "at least 2×",
        theirs >= 2 * ours,
    )


def files(bench):
    ours, bare = bench.best(
        partial(bench.check, "ours", bench.folder),
        partial(bench.command, "bare", sys.executable, HERE / "bare.py", bench.folder),
    )
    assert list(map(_answer, bench.rows("ours"))) == list(map(_answer, bench.rows("bare")))
    assert sum(row["verdict"] != "RECONCILED" for row in bench.rows("ours")) == bench.files // 4
    ratio = ours.seconds / bare.seconds
    yield Row(
        f"File to JSON row, {bench.files:,} files, one job",
        "bare `Decimal`, no provenance",
        f"{ratio:.1f}× its time ({ours.seconds:.2f} s to {bare.seconds:.2f} s)",
        "at most 4×",
        ratio <= 4,
    )


def _answer(row):
    cites = [cite["line_id"] for cite in row["cites"]]
    return row["case"], row["net_settlement"], row["variance"], row["verdict"], cites


def jobs(bench):
    """The ceiling is what two separate commands achieve side by side, with nothing to hand back and forth."""
    if bench.cpu:
        return

    def side_by_side():
        with ThreadPoolExecutor(2) as pool:
            return max(pool.map(partial(bench.check, path=bench.folder), ("left", "right")))

    one, two, pair = bench.best(
        partial(bench.check, "one", bench.folder), partial(bench.check, "two", bench.folder, 2), side_by_side
    )
    assert filecmp.cmp(bench.scratch / "one", bench.scratch / "two", shallow=False)
    ratio, ceiling = one.seconds / two.seconds, 2 * one.seconds / pair.seconds
    yield Row(
        "Two jobs",
        "one job",
        f"{ratio:.2f}× as fast ({two.seconds:.2f} s to {one.seconds:.2f} s); ceiling {ceiling:.2f}×",
        "at least 1.6×, or the ceiling",
        ratio >= min(1.6, ceiling),
    )


def scale(bench):
    many = corpus.repeat(bench.folder, bench.scratch / "many", 10)
    before = bench.check("few", bench.folder)
    large = bench.check("lots", many)
    small = Cost(*((a + b) / 2 for a, b in zip(before, bench.check("few", bench.folder), strict=True)))
    assert list(map(_answer, bench.rows("lots"))) == 10 * list(map(_answer, bench.rows("few")))
    slower, larger = large.seconds / small.seconds, large.megabytes / small.megabytes
    measure, against = f"{10 * bench.files:,} cases", f"{bench.files:,}"
    seconds = f"{large.seconds:.1f} s to {small.seconds:.1f} s"
    megabytes = f"{large.megabytes:.0f} MB to {small.megabytes:.0f} MB"
    yield Row(f"{measure}, time", against, f"{slower:.1f}× ({seconds})", "at most 11×", slower <= 11)
    yield Row(
        f"{measure}, peak memory", against, f"{larger:.2f}× ({megabytes})", "at most 1.3×", larger <= 1.3
    )


def start(bench):
    case = corpus.EXAMPLES / "grain" / "GSF-0001.txt"
    for reader, limit in (("tables", 0.4), ("local", 1.5)):
        run = partial(bench.command, "start", *TIEOUT, case, "--reader", reader)
        (cost,) = bench.best(run, rounds=2 * bench.rounds)
        assert f"reader: {reader}" in (bench.scratch / "start").read_text(encoding="utf-8")
        measure = f"One case, cold start, `{reader}`"
        yield Row(measure, "", f"{cost.seconds:.2f} s", f"under {limit} s", cost.seconds < limit)


def uncompiled(bench):
    """The first two measures again, as a machine with no C compiler would run them."""
    size = ["--files", str(bench.files), "--rounds", "1", *["--cpu"] * bench.cpu]
    command = [sys.executable, HERE.parent / "speed.py", "arithmetic", "files", *size]
    table = subprocess.check_output(command, env=os.environ | {"TIEOUT_COMPILE": "0"}, encoding="utf-8")
    assert "not compiled" in table
    for line in table.splitlines()[2:4]:
        measure, against, result, *_ = line.strip("| ").split(" | ")
        yield Row(f"{measure}; not compiled", against, result)


def roster(bench):
    folder = corpus.write_roster(bench.scratch / "roster", bench.files // 5)
    (cost,) = bench.best(partial(bench.check, "students", folder))
    statuses = [row["status"] for row in bench.rows("students")]
    assert "error" not in statuses
    result = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
    yield Row(f"A Title IV roster of {len(statuses):,} students", "", result)


def notes(bench):
    folder, cases = bench.scratch / "notes", bench.files // 10
    write(generate("grain", count=cases, chatter=3), folder)
    (cost,) = bench.best(partial(bench.check, "read", folder, reader="local"))
    assert [row["reader"] for row in bench.rows("read")] == cases * ["local"]
    result = f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB"
    yield Row(f"{cases:,} files with notes, `local`, one job", "", result)


MEASURES = {
    each.__name__: each for each in (arithmetic, files, jobs, scale, start, uncompiled, roster, notes)
}
