"""W3, W5 and the transition matrix: heyoka.py, on the chain with N = 2. The argument `reference` writes chain2_reference.json instead."""
import json
import sys

import heyoka as hy
import numpy as np

from measure import HERE, best, emit
from problems import G

# The state is (q0, q1, v0, v1), and the params are (m0, m1, l0, l1).
Y0, PARAMS, T_END = [1.0, 0.5, 0.0, 0.0], [1.0, 1.1, 1.0, 0.98], 100.0
RUNS = 4096


def from_lagrangian(n=2):
    q, v = ([hy.expression(f"{name}{i}") for i in range(n)] for name in "qv")
    vx = vy = y = lagrangian = hy.expression(0.0)
    for i in range(n):
        m, l = hy.par[i], hy.par[n + i]
        vx, vy, y = vx + l * hy.cos(q[i]) * v[i], vy + l * hy.sin(q[i]) * v[i], y - l * hy.cos(q[i])
        lagrangian += m * (0.5 * (vx**2 + vy**2) - G * y)
    return hy.lagrangian(lagrangian, q, v)


def by_hand():
    q0, q1, v0, v1 = y = hy.make_vars("q0", "q1", "v0", "v1")
    m0, m1, l0, l1 = (hy.par[i] for i in range(4))
    s, c, mt = hy.sin(q0 - q1), hy.cos(q0 - q1), m0 + m1
    f0 = -(m1 * l1) * (s * v1**2) - (mt * G) * hy.sin(q0)
    f1 = l0 * (s * v0**2) - G * hy.sin(q1)
    det = mt - m1 * c**2
    return list(zip(y, [v0, v1, (f0 - m1 * (c * f1)) / det / l0, (mt * f1 - c * f0) / det / l1]))


PEERS = {"heyoka from the Lagrangian": from_lagrangian, "heyoka, equations by hand": by_hand}


def reference():
    quad, finals = hy.real128, []
    for model in (from_lagrangian, by_hand):
        ta = hy.taylor_adaptive(model(), np.array(Y0, quad), pars=np.array(PARAMS, quad), fp_type=quad, compact_mode=True)
        ta.propagate_until(quad(T_END))
        finals.append(ta.state.copy())
    varied = hy.taylor_adaptive(hy.var_ode_sys(by_hand(), hy.var_args.vars), np.array(Y0, quad), pars=np.array(PARAMS, quad),
                                fp_type=quad, compact_mode=True)
    varied.propagate_until(quad(T_END))
    (HERE / "chain2_reference.json").write_text(json.dumps(dict(
        source=f"heyoka.py {hy.__version__}, binary128, default tolerance; the inputs are the binary64 values below",
        order=["q0", "q1", "v0", "v1"], g=G, masses=PARAMS[:2], lengths=PARAMS[2:], initial_state=Y0, t_end=T_END,
        final_state=[float(x) for x in finals[0]], final_state_digits=[str(x) for x in finals[0]],
        transition_by_rows=[float(x) for x in varied.state[4:]],
        difference_between_two_formulations=float(abs(finals[0] - finals[1]).max())), indent=1) + "\n")


def w3():
    """Each target takes the loosest tolerance, in half decades, that meets it."""
    exact = json.loads((HERE / "chain2_reference.json").read_text())["final_state"]
    for peer, model in PEERS.items():
        targets = ["1e-6", "1e-10"]
        for tolerance in 10 ** (-np.arange(10, 33) / 2):
            integrator = hy.taylor_adaptive(model(), Y0, pars=PARAMS, tol=tolerance)

            def run():
                integrator.time, integrator.state[:] = 0.0, Y0
                integrator.propagate_until(T_END)
                return integrator.state

            error = abs(run() - exact).max()
            while targets and error <= float(targets[0]):
                emit(f"W3 to {targets.pop(0)}", peer, best(run, 200)[0], error, tolerance=tolerance)
            if not targets:
                break


def transition():
    """By the variational equations. The error is that of the matrix, as a share of its largest entry."""
    exact = np.array(json.loads((HERE / "chain2_reference.json").read_text())["transition_by_rows"])
    for peer, model in PEERS.items():
        for tolerance in 10 ** (-np.arange(14, 33) / 2):
            integrator = hy.taylor_adaptive(hy.var_ode_sys(model(), hy.var_args.vars), Y0, pars=PARAMS, tol=tolerance)
            start = integrator.state.copy()

            def run():
                integrator.time, integrator.state[:] = 0.0, start
                integrator.propagate_until(T_END)
                return integrator.state[4:]

            error = abs(run() - exact).max() / abs(exact).max()
            if error <= 1e-8:
                emit("transition", peer, best(run, 50)[0], error, tolerance=tolerance)
                break


def w5():
    """Batches of each width, at the tolerance 1e-10. The error is against the tightest tolerance."""
    starts = np.zeros((RUNS, 4))
    starts[:, 0], starts[:, 1] = 0.5 + 0.5 * np.arange(RUNS) / RUNS, 0.5

    def batches(model, width, **options):
        integrator = hy.taylor_adaptive_batch(model(), np.zeros((4, width)), force_avx512=width > 4,
                                              pars=np.tile(PARAMS, (width, 1)).T.copy(), **options)

        def run():
            finals = []
            for block in starts.reshape(-1, width, 4):
                integrator.set_time(0.0)
                integrator.state[:] = block.T
                integrator.propagate_until(10.0)
                finals.append(integrator.state.T.copy())
            return np.concatenate(finals)

        return run

    exact = batches(by_hand, 4)()
    for peer, model in PEERS.items():
        for width in (4, 8, 16):
            seconds, finals = best(batches(model, width, tol=1e-10), 7)
            emit("W5 threads=1", peer, seconds, abs(finals - exact).max(), batch=width)


hy.set_nthreads(1)
{"w3": w3, "w5": w5, "slopes": transition, "reference": reference}[sys.argv[1]]()
