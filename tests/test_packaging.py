"""What a user installs must work away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

from tests.conftest import ROOT, compiled_only
from tests.grain.cases import EXAMPLES
from tieout.core.compiled import is_compiled

pytestmark = pytest.mark.skipif(
    os.name == "nt", reason="the paths of a virtual environment differ on Windows"
)


def attempt(*command, cwd):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, cwd=cwd)


def run(*command, cwd):
    done = attempt(*command, cwd=cwd)
    if done.returncode and "No matching distribution" in done.stderr and not os.environ.get("CI"):
        pytest.skip("the build backend cannot be downloaded")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, ROOT, cwd=folder)
    return next(folder.glob("tieout-*.whl"))


def git_url(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


# Compiling takes a minute, so it is left to `make test-compiled`.
@pytest.mark.parametrize(("package", "compiled"), [(wheel, is_compiled()), (git_url, False)])
def test_an_installed_copy_checks_a_settlement(package, compiled, tmp_path, monkeypatch):
    monkeypatch.setenv("TIEOUT_COMPILE", str(int(compiled)))
    home = tmp_path / "env"
    venv.create(home)
    python = home / "bin" / "python"
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-compile",
        package(tmp_path),
        cwd=tmp_path,
    )
    # Dependencies are borrowed, to save minutes. A path added this way leaves out the editable install.
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    shutil.copy(EXAMPLES / "GSF-0001.txt", tmp_path)

    assert run(python, "-c", "import tieout; print(tieout.__file__)", cwd=tmp_path).startswith(str(home))
    assert attempt(home / "bin" / "tieout", "--compiled", cwd=tmp_path).returncode == (0 if compiled else 1)
    row = json.loads(run(home / "bin" / "tieout", "check", "GSF-0001.txt", "--format", "json", cwd=tmp_path))
    assert (row["net_settlement"], row["verdict"]) == ("28887.25", "TERMS-DISPUTE")
    run(home / "bin" / "tieout", "new", "grain", "farm", cwd=tmp_path)
    assert "farm  RECONCILED" in run(home / "bin" / "tieout", "check", "farm", cwd=tmp_path)


@compiled_only
def test_without_a_c_compiler_the_wheel_is_plain_python_unless_compiling_is_insisted_on(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("CC", "no-such-compiler")
    monkeypatch.delenv("TIEOUT_COMPILE", raising=False)
    assert wheel(tmp_path).name.endswith("-py3-none-any.whl")
    monkeypatch.setenv("TIEOUT_COMPILE", "1")
    done = attempt(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
    assert done.returncode and "TIEOUT_COMPILE=1 insists" in done.stderr


@compiled_only
@pytest.mark.parametrize("module", ["procedures/grain/loads.py", "checking/rulings.py"])
@pytest.mark.parametrize(("edit", "status"), [("", 0), ("# An edit.\n", 1)])
def test_an_edit_to_the_source_is_never_hidden_by_compiled_modules(tmp_path, module, edit, status):
    shutil.copytree(ROOT / "src" / "tieout", tmp_path / "tieout", ignore=shutil.ignore_patterns("*.onnx"))
    source = tmp_path / "tieout" / module
    source.write_bytes(source.read_bytes() + edit.encode())
    assert attempt(sys.executable, "-m", "tieout", "--compiled", cwd=tmp_path).returncode == status
