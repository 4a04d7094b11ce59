"""Checks one claim: it cites evidence, and each quantity in it is a figure that it cites."""

from collections.abc import Collection, Sequence
from typing import Any

from tieout.core.exact import COUNT
from tieout.core.graph import Kind, Node
from tieout.gate import rules
from tieout.gate.ceilings import called_a_ceiling
from tieout.gate.evidence import Evidence
from tieout.gate.mentions import key, stands_alone
from tieout.gate.quantity import Quantity
from tieout.gate.rivals import Rivals
from tieout.gate.rules import Rejection
from tieout.gate.scan import OPENERS, find_quantities
from tieout.gate.subjects import Subjects
from tieout.gate.text import folded, plain
from tieout.gate.units import currency_before, unit_after

# Binding compares every quantity with every other, so both are bounded.
MAX_LENGTH, MAX_QUANTITIES = 4000, 60
_NO_EVIDENCE = Rejection(rules.CITATION, "there is no evidence to check against")


def check_claim(claim: Node[str], evidence: Evidence | None = None) -> list[Rejection]:
    """Every reason to reject a claim node. Given all the evidence, it knows the uncited subjects too."""
    if evidence is None:
        return _check(claim.value, claim.inputs, claim.inputs, None)
    return check_text(claim.value, [node.id for node in claim.inputs], evidence)


def check_text(text: str, cites: Sequence[str], evidence: Evidence) -> list[Rejection]:
    """Every reason to reject prose that cites nodes by id."""
    nodes = evidence.nodes
    if not nodes:
        return [_NO_EVIDENCE]
    if missing := [each for each in cites if each not in nodes]:
        return [Rejection(rules.CITATION, f"{each!r} is not in the evidence") for each in missing]
    return _check(text, [nodes[each] for each in cites], nodes.values(), evidence.rivals)


def _check(
    text: str, cited: Sequence[Node[Any]], known: Collection[Node[Any]], rivals: Rivals | None
) -> list[Rejection]:
    if not cited:
        return [Rejection(rules.CITATION, "the claim cites nothing")]
    shown = plain(text)
    if len(shown) > MAX_LENGTH:
        return [Rejection(rules.QUANTITY, f"a claim of over {MAX_LENGTH:,} characters cannot be checked")]
    text = folded(shown)
    counted = [key(name).removesuffix("s") for node in cited if node.unit == COUNT for name in node.subjects]
    found = find_quantities(_without_names(text, cited), counted)
    if len(found) > MAX_QUANTITIES:
        return [Rejection(rules.QUANTITY, f"a claim of over {MAX_QUANTITIES} quantities cannot be checked")]
    subjects = None
    if any(node.subjects for node in cited):
        subjects = Subjects(text, found, cited, rivals or Rivals(cited))
    rejections = []
    for quantity in found:
        equal = [node for node in cited if quantity.has_value_of(node)]
        fitting = [node for node in equal if node.quotable and quantity.has_unit_of(node)]
        bound = [node for node in fitting if not (subjects and subjects.mismatch(quantity, node))]
        written = shown[quantity.start : quantity.end]
        if bound:
            if all(node.ceiling for node in bound) and not called_a_ceiling(text, quantity, found):
                message = f'"{written}" is a ceiling ({bound[0].id}) and must be called one: say "at most"'
                rejections.append(Rejection(rules.CEILING, message))
        elif subjects and fitting:
            node = fitting[0]
            about = f"{node.id} is about {' and '.join(map(repr, node.subjects))}"
            message = f'"{written}" {subjects.mismatch(quantity, node)}, but {about}'
            rejections.append(Rejection(rules.QUANTITY, message))
        elif equal or not quantity.excused:
            rejections.append(Rejection(rules.QUANTITY, f'"{written}" {_fault(quantity, equal, known)}'))
    return rejections


def _fault(quantity: Quantity, equal: Sequence[Node[Any]], known: Collection[Node[Any]]) -> str:
    for node in equal:
        if node.quotable:
            return f"is not in the unit of {node.id}, which is {node.unit}"
    if equal:
        return f"comes from {equal[0].id}, which may not be quoted"
    for node in known:
        if node.quotable and quantity.has_value_of(node) and quantity.has_unit_of(node):
            return f"matches {node.id}, which the claim does not cite"
    if quantity.value is None and quantity.day is None:
        return "is a quantity that cannot be read as an exact figure"
    return "is not a figure that the claim cites"


def _without_names(text: str, cited: Sequence[Node[Any]]) -> str:
    """Blanks the names of what is cited, since ticket 004146 and the "two-year plan" are not quantities."""
    names = {key(subject) for node in cited for subject in node.subjects}
    for node in cited:
        if node.quotable and isinstance(node.value, str) and node.kind is not Kind.CLAIM:
            names.add(key(node.value))
    for name in sorted(names, key=len, reverse=True) if names else ():
        start = text.find(name) if name else -1
        while start >= 0:
            end = start + len(name)
            if _is_name(text, name, start, end):
                text = f"{text[:start]}{'_' * len(name)}{text[end:]}"
            start = text.find(name, end)
    return text


def _is_name(text: str, name: str, start: int, end: int) -> bool:
    if name.isalpha() and name.isascii():
        return name in OPENERS and stands_alone(text, start, end) and not unit_after(text, end)[0]
    if not stands_alone(text, start, end):
        return False
    # Ticket 40 excuses neither "$40" nor "40%".
    priced = name[0].isdigit() and currency_before(text, start)[0]
    return not (priced or (name[-1].isdigit() and unit_after(text, end)[0]))
