"""One bundle, from its bytes to its results."""

from collections.abc import Callable, Iterable, Sequence
from decimal import localcontext
from functools import partial
from math import prod
from typing import Any

from tieout.checking.doubt import price
from tieout.checking.precedence import apply_rulings
from tieout.checking.results import Checked, Result
from tieout.checking.rulings import Ruling, parse_rulings
from tieout.checking.same_day import with_same_day_doubts
from tieout.core.exact import EXACT
from tieout.core.problems import InputError, Problem, Problems, error
from tieout.core.procedure import Case, Loaded, Outcome, Procedure
from tieout.core.readings import dismissals, likeliest
from tieout.core.sources import Bundle
from tieout.gate.claims import check_claim
from tieout.intake.bundles import RULINGS_FILE
from tieout.intake.text import decode
from tieout.procedures.registry import recognise
from tieout.reading.reader import Reader

# Works through a bundle's cases in order, as `map` does, though it may take several at once.
Each = Callable[[Callable[[Case | InputError], Result], Iterable[Case | InputError]], Iterable[Result]]


def check_bundle(bundle: Bundle, reader: Reader, each: Each = map) -> Checked:
    """Never raises for bad input: a case that cannot be checked comes back as a result that says why."""
    procedure = None
    try:
        with localcontext(EXACT):
            text = decode(bundle.main, bundle.files[bundle.main])
            procedure = recognise(bundle, text)
            return _check_cases(bundle, procedure, procedure.load(bundle, text), reader, each)
    except InputError as failure:
        return _unreadable(bundle, procedure, reader, failure.problems, failure.case)
    except Exception as failure:  # one case must not stop a batch
        return _unreadable(bundle, procedure, reader, [_fault(failure, bundle)])


def load_cases(bundle: Bundle) -> tuple[Procedure[Any], list[Case]]:
    """A bundle's procedure and those of its cases that can be read. Raises `InputError`."""
    with localcontext(EXACT):
        text = decode(bundle.main, bundle.files[bundle.main])
        procedure = recognise(bundle, text)
        return procedure, [
            case for case in procedure.load(bundle, text).cases if not isinstance(case, InputError)
        ]


def _check_cases(
    bundle: Bundle, procedure: Procedure[Any], loaded: Loaded, reader: Reader, each: Each
) -> Checked:
    rulings = parse_rulings(bundle.files[RULINGS_FILE]) if RULINGS_FILE in bundle.files else []
    results = list(each(partial(_try_case, bundle, procedure, reader, rulings), loaded.cases))
    if loaded.summarise is None:
        return Checked(bundle, results)
    return Checked(
        bundle, results, loaded.summarise([(r.case, r.outcome, bool(r.questions)) for r in results])
    )


def _try_case(
    bundle: Bundle,
    procedure: Procedure[Any],
    reader: Reader,
    rulings: Sequence[Ruling],
    case: Case | InputError,
) -> Result:
    if isinstance(case, InputError):
        return _failed(bundle, procedure, reader, case.problems, case.case)
    try:
        # A case that is named after its file or folder keeps its rulings when that is renamed.
        own = [ruling for ruling in rulings if case.id in (ruling.case, bundle.name)]
        return _check_case(bundle, procedure, case, reader, own)
    except InputError as failure:
        return _failed(bundle, procedure, reader, [*failure.problems, *case.warnings], case.id)
    except Exception as failure:
        return _failed(bundle, procedure, reader, [_fault(failure, bundle)], case.id)


def _check_case(
    bundle: Bundle, procedure: Procedure[Any], case: Case, reader: Reader, rulings: Sequence[Ruling]
) -> Result:
    read = reader.read(procedure, case)
    problems = Problems([*case.warnings, *read.warnings])
    calculate = partial(procedure.calculate, case)
    interpretations = with_same_day_doubts(apply_rulings(case, read, rulings, problems), calculate)
    readings = likeliest(interpretations)
    outcome = procedure.calculate(case, readings)
    questions = price(interpretations, calculate, outcome)
    why = _gated_why(outcome, problems)
    problems.extend(outcome.warnings)
    confidence = read.trust * prod(each.options[0].probability for each in interpretations)
    return Result(
        case.id,
        procedure.name,
        bundle.source,
        read.reader,
        problems,
        outcome,
        questions,
        readings,
        why,
        round(confidence, 3),
        dismissals(interpretations, case.notes),
    )


def _gated_why(outcome: Outcome, problems: Problems) -> str:
    claims = outcome.why()
    rejections = [rejection for claim in claims for rejection in check_claim(claim)]
    for rejection in rejections:
        problems.warn(f"the gate rejected the summary, so there is none: {rejection.message}")
    return "" if rejections else " ".join(claim.value for claim in claims)


def _fault(failure: Exception, bundle: Bundle) -> Problem:
    cause = f"{type(failure).__name__}: {failure}"
    return error(f"internal error, which is tieout's fault and not the file's ({cause})", bundle.main)


def _failed(
    bundle: Bundle,
    procedure: Procedure[Any] | None,
    reader: Reader,
    problems: Sequence[Problem],
    case: str | None,
) -> Result:
    ordered = sorted(problems, key=lambda problem: (problem.source or "", problem.line or 0))
    return Result(
        case or bundle.name, procedure.name if procedure else None, bundle.source, reader.name, ordered
    )


def _unreadable(
    bundle: Bundle,
    procedure: Procedure[Any] | None,
    reader: Reader,
    problems: Sequence[Problem],
    case: str | None = None,
) -> Checked:
    return Checked(bundle, [_failed(bundle, procedure, reader, problems, case)])
