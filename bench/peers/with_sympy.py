"""W1 and the build time: SymPy's LagrangesMethod and cse, printed as C, with a numeric LDLᵀ."""
import os
import signal
import sys

import sympy as sp
from sympy.physics.mechanics import LagrangesMethod, dynamicsymbols

from measure import cpu, emit, library, product, time_accel
from problems import G, SIZES, chain

PEER = "SymPy"
LIMIT = float(os.environ["PEERS_SYMPY_LIMIT"])


def derive(n):
    t, q = dynamicsymbols._t, dynamicsymbols(f"q:{n}")
    p = [sp.Symbol(f"p[{i}]") for i in range(2 * n)]
    x = y = lagrangian = 0
    for i in range(n):
        x, y = x + p[n + i] * sp.sin(q[i]), y - p[n + i] * sp.cos(q[i])
        lagrangian += p[i] * (x.diff(t) ** 2 + y.diff(t) ** 2) / 2 - p[i] * G * y
    method = LagrangesMethod(lagrangian, q)
    method.form_lagranges_equations()
    names = {q[i].diff(t): sp.Symbol(f"v[{i}]") for i in range(n)} | {q[i]: sp.Symbol(f"q[{i}]") for i in range(n)}
    mass, force = method.mass_matrix, method.forcing
    out = {f"M[{i}][{j}]": mass[i, j] for i in range(n) for j in range(i + 1)} | {f"f[{i}]": force[i] for i in range(n)}
    temps, values = sp.cse([e.xreplace(names) for e in out.values()])
    return "\n".join(['#include <math.h>\n#include "ldlt.h"',
                      "void accel(const double *q, const double *v, const double *p, double *a) {",
                      "double M[N][N], f[N];",
                      *(f"const double {name} = {sp.ccode(e)};" for name, e in temps),
                      *(f"{name} = {sp.ccode(e)};" for name, e in zip(out, values)),
                      "ldlt_solve(M, f, a);\n}\n"])


def give_up(*_):
    raise TimeoutError


def compiled(n, again=False):
    return library(f"sympy{n}", lambda: derive(n), f"-DN={n}", again=again)


def build():
    signal.signal(signal.SIGPROF, give_up)
    for n in (10, 20):
        sp.core.cache.clear_cache()
        start = cpu()
        try:
            signal.setitimer(signal.ITIMER_PROF, LIMIT)
            compiled(n, again=True)
            signal.setitimer(signal.ITIMER_PROF, 0)
            emit(f"build N={n}", PEER, cpu() - start)
        except TimeoutError:
            emit(f"build N={n}", PEER, LIMIT, unfinished=True)


def w1():
    for n in SIZES:
        # Twenty links take minutes to derive, so they are timed only once a build has been let finish.
        if n < 20 or product(f"sympy{n}").exists():
            time_accel(f"W1 N={n}", PEER, compiled(n).accel, chain(n))


{"build": build, "w1": w1}[sys.argv[1]]()
