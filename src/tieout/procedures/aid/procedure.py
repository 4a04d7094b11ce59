"""The aid procedure, as the pipeline sees it. Every file is offered to it, so its parts load on first use."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tieout.core.guide import NoteGuide
from tieout.core.problems import Problems
from tieout.core.procedure import Loaded
from tieout.core.readings import Interpretation, Reading
from tieout.core.sources import Bundle
from tieout.intake.settings import declared_procedure, read_settings

if TYPE_CHECKING:
    from tieout.procedures.aid.outcome import AidOutcome
    from tieout.procedures.aid.records import AidCase


def _is_printed(text: str) -> bool:
    if "recalculation" not in text.lower():  # a word of the title
        return False
    from tieout.procedures.aid.loading.case_text import is_printed_case

    return is_printed_case(text)


class AidProcedure:
    name = "aid"

    def recognises(self, bundle: Bundle, text: str) -> bool:
        return _is_printed(text) or declared_procedure(text) == self.name

    def load(self, bundle: Bundle, text: str) -> Loaded:
        from tieout.procedures.aid.loading.case_text import read_printed_case
        from tieout.procedures.aid.loading.case_toml import read_case
        from tieout.procedures.aid.loading.doubts import with_doubts
        from tieout.procedures.aid.loading.scheme_file import SCHEME_FILE, scheme_for

        if _is_printed(text) and not bundle.main.lower().endswith(".toml"):
            return Loaded([read_printed_case(bundle, text)])
        settings = read_settings(bundle.main, text, Problems())
        settings.text("procedure")
        named = settings.optional_text("scheme") if SCHEME_FILE in bundle.files else settings.text("scheme")
        settings.problems.raise_errors()
        scheme = scheme_for(bundle, named.value if named else SCHEME_FILE, settings.span("scheme"))
        if "terms" in settings:
            from tieout.procedures.aid.rosters.roster import read_roster

            return read_roster(bundle, settings, scheme)
        return Loaded([with_doubts(read_case(bundle, settings, scheme))])

    def calculate(self, case: "AidCase", readings: Sequence[Reading]) -> "AidOutcome":
        from tieout.procedures.aid.outcome import AidOutcome

        return AidOutcome(case, readings)

    def guide(self, case: "AidCase") -> NoteGuide:
        from tieout.procedures.aid.guide import Guide

        return Guide(case)

    def keywords(self, case: "AidCase") -> Sequence[Interpretation]:
        from tieout.procedures.aid import keywords

        return keywords.read(case)

    def starter(self) -> Mapping[str, str]:
        from tieout.procedures.aid.starter import starter

        return starter()


PROCEDURE = AidProcedure()
