"""two-cubics: Ipopt through CasADi, with exact second derivatives, from routh's start. Building the solver is not timed."""
import math

import casadi as ca

from measure import best, emit

TARGET = 1e-7


def accelerations(distance, time, start, end):
    mean = distance / time
    return [(6 * mean - 4 * start - 2 * end) / time, (2 * start + 4 * end - 6 * mean) / time]


def solver(p, tolerance):
    """The eight limits are given as four ranges."""
    x = ca.SX.sym("x", 3)
    ends = accelerations(p, x[0], 0, x[2]) + accelerations(1 - p, x[1], x[2], 0)
    options = {"print_time": False, "ipopt": {"print_level": 0, "sb": "yes", "tol": tolerance}}
    return ca.nlpsol("solver", "ipopt", {"x": x, "f": x[0] + x[1], "g": ca.vertcat(*ends)}, options)


for p in (0.25, 0.5):
    given = {name: ca.DM(value) for name, value in dict(x0=[10, 10, 0], lbx=[0, 0, -ca.inf], lbg=-1, ubg=1).items()}
    # The loosest tolerance that meets the target.
    for tolerance in (10 ** (-k / 2) for k in range(10, 25)):
        solve = solver(p, tolerance)
        error = abs(float(solve.call(given)["f"]) - math.sqrt(2 * p + 6 * (1 - p)))
        if error <= TARGET:
            break
    seconds, _ = best(lambda: solve.call(given), 200)
    emit(f"two-cubics p={p}", "CasADi with Ipopt", seconds, error, tolerance=tolerance, iterations=solve.stats()["iter_count"])
