"""Grain, as the rest of tieout sees it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tieout.core.guide import NoteGuide
from tieout.core.procedure import Loaded, Procedure
from tieout.core.readings import Interpretation, Reading
from tieout.core.sources import Bundle
from tieout.intake.settings import declared_procedure
from tieout.procedures.grain.gsr.case import is_gsr, read_gsr
from tieout.procedures.grain.outcome import GrainOutcome
from tieout.procedures.grain.records import GrainCase


class Grain:
    name = "grain"

    def recognises(self, bundle: Bundle, text: str) -> bool:
        return is_gsr(text) or declared_procedure(text) == self.name

    def load(self, bundle: Bundle, text: str) -> Loaded:
        if is_gsr(text):
            return Loaded([read_gsr(bundle, text)])
        from tieout.intake.pages.words import is_document

        if any(map(is_document, bundle.files)):
            from tieout.procedures.grain.documents.case import read_paper_case

            return Loaded([read_paper_case(bundle, text)])
        from tieout.procedures.grain.trade.case import read_case

        return Loaded([read_case(bundle, text)])

    def calculate(self, case: GrainCase, readings: Sequence[Reading]) -> GrainOutcome:
        if case.doubts:
            from tieout.procedures.grain.documents.case import corrected

            case = corrected(case, readings)
        return GrainOutcome(case, readings)

    def guide(self, case: GrainCase) -> NoteGuide:
        from tieout.procedures.grain.guide import Guide

        return Guide(case)

    def keywords(self, case: GrainCase) -> Sequence[Interpretation]:
        from tieout.procedures.grain import keywords

        return keywords.read(case)

    def starter(self) -> Mapping[str, str]:
        files = sorted((Path(__file__).parent / "starter").iterdir())
        return {path.name: path.read_text(encoding="utf-8") for path in files}


PROCEDURE: Procedure[GrainCase] = Grain()
