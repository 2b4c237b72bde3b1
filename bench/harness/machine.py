"""The hardware and the versions that a table was measured with."""
import os
import platform
import subprocess
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parents[1] / "peers"


def processor():
    """Its name and its features."""
    info = Path("/proc/cpuinfo")
    lines = [line.partition(":") for line in info.read_text().splitlines()] if info.exists() else []
    facts = {name.strip(): value.strip() for name, _, value in lines}
    return facts.get("model name", platform.machine()), sorted(facts.get("flags", "").split())


def version(*command):
    try:
        return subprocess.check_output(command, text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return "missing"


def description():
    name, features = processor()
    vectors = [text for feature, text in [("avx2", "AVX2"), ("avx512f", "AVX-512")] if feature in features]
    packages = (SCRIPTS / "requirements.txt").read_text().replace("==", " ").splitlines()
    library = next(line for line in (SCRIPTS / "conda.txt").read_text().split() if line.startswith("heyoka="))
    return (f"{', '.join([name, f'{os.cpu_count()} cores', *vectors])}; {platform.system()}; "
            f"{version('rustc', '--version').split(' (')[0]}, gcc {version('gcc', '-dumpfullversion')}, "
            f"Python {platform.python_version()}.\nPeers: {', '.join(packages)}, and {library.replace('=', ' ')} for C++.")
