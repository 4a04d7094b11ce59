import os
import subprocess
import sys
from pathlib import Path

import pytest

from tieout.core.compiled import is_compiled

ROOT = Path(__file__).resolve().parent.parent

compiled_only = pytest.mark.skipif(
    not is_compiled(), reason="it is one of the checks of `make test-compiled`"
)


@pytest.fixture(scope="session")
def shared():
    """The folder of known answers and held-out data that CI lays beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("the folder of known answers is not beside this checkout")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Runs the real command in a scratch folder: `cli("check", path, input="1\\n", env={...})`."""

    def run(*arguments, input="", env=None, cwd=tmp_path):
        return subprocess.run(
            [sys.executable, "-m", "tieout", *map(str, arguments)],
            input=input,
            capture_output=True,
            encoding="utf-8",
            cwd=cwd,
            env=os.environ | (env or {}),
            timeout=300,
        )

    return run
