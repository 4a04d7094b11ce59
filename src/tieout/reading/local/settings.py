"""Where the weights are, and the thresholds that were fixed for them on held-out voices."""

from dataclasses import dataclass
from pathlib import Path

WEIGHTS = Path(__file__).parent / "weights"


@dataclass(frozen=True, slots=True)
class Settings:
    """`python -m training.calibrate` measures these."""

    temperature: float = 1.5
    doubt: float = 0.08  # options are offered until less than this is left over
    unplaced: float = 0.25  # a change that fits no candidate is a question from this probability up
    link_doubt: float = 0.1  # another thread that a note may belong to is tried from this probability up
