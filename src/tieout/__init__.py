"""tieout re-performs a calculation from its records and proves every figure.

The names in `__all__` are the public API. Every module beneath this one is internal.
"""

from tieout.api import check, iter_check
from tieout.checking.doubt import Question
from tieout.checking.results import Result, Status
from tieout.core.graph import Node
from tieout.core.problems import Problem
from tieout.core.procedure import Finding

__version__ = "0.4.0"
__all__ = ["Finding", "Node", "Problem", "Question", "Result", "Status", "check", "iter_check"]
