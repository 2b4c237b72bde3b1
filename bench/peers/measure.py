"""What the peers' scripts share: the figures' format, CPU timing, and compiling and timing C."""
import ctypes
import hashlib
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
NATIVE = HERE / "native"
COMPILED = Path(os.environ["PEERS_COMPILED"])


def emit(workload, by, seconds, error=None, **more):
    """Prints a figure, with the keys of src/figures.rs."""
    print(json.dumps(dict(workload=workload, by=by, seconds=seconds, error=error) | more, default=float), flush=True)


def cpu():
    """CPU seconds of this process and its finished children (compilers)."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def best(run, repeats):
    """Least CPU seconds of `repeats` calls, and the last result."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        result = run()
        times.append(time.process_time() - start)
    return min(times), result


def ptr(array):
    return array.ctypes.data_as(ctypes.c_void_p)


def product(name):
    """Where a compiled file is kept. The path changes with the running script, the C files and the peers' versions."""
    sources = [Path(sys.argv[0]), HERE / "measure.py", HERE / "requirements.txt", *sorted(NATIVE.iterdir())]
    return COMPILED / f"{name}-{hashlib.sha256(b''.join(map(Path.read_bytes, sources))).hexdigest()[:12]}"


def compile_to(path, *command):
    """An interrupted compiler leaves nothing at the path."""
    partial = path.with_suffix(".partial")
    subprocess.run([*command, "-o", partial], check=True)
    partial.replace(path)


def library(name, source, *flags, compiler="gcc", arch="native", again=False):
    """Loads a shared library, which is first compiled if need be. The source is a file, or a function that writes C."""
    path = product(name)
    if again or not path.exists():
        if callable(source):
            path.with_suffix(".c").write_text(source())
            source = path.with_suffix(".c")
        compile_to(path, compiler, "-O3", f"-march={arch}", "-fno-math-errno", "-fPIC", "-fno-semantic-interposition",
                   "-shared", f"-I{NATIVE}", source, *flags, "-lm")
    return ctypes.CDLL(str(path))


def time_accel(workload, by, accel, problem):
    """Times `void accel(q, v, p, a)` from C. The error is relative to each state's largest acceleration."""
    q, v, p, expected = (np.ascontiguousarray(x, dtype=float) for x in problem)
    loop = library("loop", NATIVE / "loop.c").time_calls
    loop.restype = ctypes.c_double
    a = np.zeros_like(q)
    seconds = loop(accel, ptr(q), ptr(v), ptr(p), ptr(a), *q.shape)
    emit(workload, by, seconds, (abs(a - expected).max(axis=1) / abs(expected).max(axis=1)).max())
