"""Installs the peers outside the source, and gives the command that runs each."""
import hashlib
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from . import machine

SCRIPTS = Path(__file__).resolve().parents[1] / "peers"
CACHE = Path(os.environ.get("ROUTH_PEERS") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "routh-peers").resolve()
VENV, CONDA = CACHE / "venv", CACHE / "conda"
NEED_CONDA = {"with_pinocchio", "with_heyoka_cpp"}


class Unavailable(Exception):
    """Why a peer cannot run here."""


def say(text):
    print(text, file=sys.stderr, flush=True)


@cache
def install(folder):
    """Fills the folder unless it holds what its list asks for. Returns what went wrong, if anything."""
    wanted = SCRIPTS / ("requirements.txt" if folder == VENV else "conda.txt")
    receipt = folder / "installed.txt"
    if receipt.exists() and receipt.read_text() == wanted.read_text():
        return None
    if folder == VENV:
        commands = [[sys.executable, "-m", "venv", VENV], [VENV / "bin/pip", "install", "--quiet", "-r", wanted]]
    elif shutil.which("micromamba"):
        verb = "install" if (CONDA / "conda-meta").exists() else "create"
        commands = [["micromamba", verb, "--quiet", "--yes", "-p", CONDA, "-c", "conda-forge", "--file", wanted]]
    else:
        return "it needs packages from conda-forge, and micromamba is not on the PATH"
    say(f"  installing {wanted.name} into {folder}")
    if any(subprocess.run(command, stdout=sys.stderr).returncode for command in commands):
        return f"the packages of {wanted} could not be installed"
    shutil.copyfile(wanted, receipt)
    return None


class Peers:
    def __init__(self, sympy_limit):
        # Code is compiled for this very processor, and a home folder may be shared between machines.
        compiled = CACHE / f"compiled-{hashlib.sha256(repr(machine.processor()).encode()).hexdigest()[:12]}"
        compiled.mkdir(parents=True, exist_ok=True)
        self.environment = os.environ | {
            "PEERS_COMPILED": str(compiled),
            "PEERS_CONDA": str(CONDA),
            "PEERS_CXX": str(CONDA / "bin/x86_64-conda-linux-gnu-g++"),
            "PEERS_SYMPY_LIMIT": str(sympy_limit),
            "XDG_CACHE_HOME": str(compiled),
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
        }

    def command(self, script, row):
        """The command and its environment."""
        if trouble := install(VENV) or (script in NEED_CONDA and install(CONDA)):
            raise Unavailable(trouble)
        return [VENV / "bin/python", SCRIPTS / f"{script}.py", row], self.environment
