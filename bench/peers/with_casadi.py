"""W1, W2 and the build time: CasADi's SX, generated as C. It differentiates the Lagrangian, or traces Featherstone."""
import sys

import casadi as ca
import numpy as np

from measure import cpu, emit, library, time_accel
from problems import G, SIZES, arm, chain

PEER = "CasADi"
LINKS, ARM = arm()
WRAPPER = """
void accel(const double *q, const double *v, const double *p, double *a) {
  const double *arg[] = {q, v, p};
  f(arg, &a, 0, 0, 0);
}
"""


def euler_lagrange(lagrangian, q, v):
    momentum = ca.gradient(lagrangian, v)
    mass = ca.jacobian(momentum, v, {"symmetric": True})
    force = ca.gradient(lagrangian, q) - ca.jtimes(momentum, q, v)
    return ca.ldl_solve(force, *ca.ldl(mass, False))


def chain_lagrangian(q, v, p):
    n, position, lagrangian = q.numel(), ca.SX.zeros(2), 0
    for i in range(n):
        position = position + p[n + i] * ca.vertcat(ca.sin(q[i]), -ca.cos(q[i]))
        lagrangian += p[i] * (ca.sumsqr(ca.jtimes(position, q, v)) / 2 - G * position[1])
    return euler_lagrange(lagrangian, q, v)


def rotation(link, angle):
    """Child to parent, for a joint about a coordinate axis."""
    k = link["axis"].index(1)
    i, j, r = (k + 1) % 3, (k + 2) % 3, ca.SX.eye(3)
    r[i, i] = r[j, j] = ca.cos(angle)
    r[j, i], r[i, j] = ca.sin(angle), -ca.sin(angle)
    return r


def arm_lagrangian(q, v, _):
    """Velocities are carried in link frames, which keeps the expressions short."""
    w, u, up, height, lagrangian = ca.SX.zeros(3), ca.SX.zeros(3), ca.SX([0, 0, 1]), 0, 0
    for i, link in enumerate(LINKS):
        axis, offset, com, inertia = (ca.SX(ca.DM(link[k])) for k in ("axis", "offset", "com", "inertia"))
        back = rotation(link, q[i]).T
        height += ca.dot(up, offset)
        u, w, up = back @ (u + ca.cross(w, offset)), back @ w + axis * v[i], back @ up
        lagrangian += (link["mass"] * ca.sumsqr(u + ca.cross(w, com)) + ca.dot(w, inertia @ w)) / 2
        lagrangian -= link["mass"] * G * (height + ca.dot(up, com))
    return euler_lagrange(lagrangian, q, v)


def arm_aba(q, v, _):
    """Featherstone's articulated-body algorithm; spatial vectors are (angular, linear)."""
    zero, one, n = ca.SX(3, 3), ca.SX.eye(3), len(LINKS)
    velocity, turn, shift, s, c, inertia, bias = ca.SX.zeros(6), [], [], [], [], [], []
    for i, link in enumerate(LINKS):
        back, com, m = rotation(link, q[i]).T, ca.skew(ca.DM(link["com"])).full(), link["mass"]
        turn.append(ca.diagcat(back, back))
        shift.append(ca.blockcat(one, zero, -ca.skew(ca.SX(link["offset"])), one))
        s.append(ca.SX(link["axis"] + [0, 0, 0]))
        velocity = turn[i] @ (shift[i] @ velocity) + s[i] * v[i]
        cross = ca.blockcat(ca.skew(velocity[:3]), zero, ca.skew(velocity[3:]), ca.skew(velocity[:3]))
        c.append(cross @ (s[i] * v[i]))
        inertia.append(ca.SX(np.block([[link["inertia"] - m * com @ com, m * com], [-m * com, m * np.eye(3)]])))
        bias.append(-cross.T @ (inertia[i] @ velocity))
    gain, free = [None] * n, [None] * n
    for i in reversed(range(n)):
        column = inertia[i] @ s[i]
        inverse = 1 / ca.dot(s[i], column)
        gain[i], free[i] = column * inverse, -ca.dot(s[i], bias[i]) * inverse
        if i:
            rest = ca.tril2symm(ca.tril(inertia[i] - gain[i] @ column.T))
            k = LINKS[i]["axis"].index(1)
            rest[k, :], rest[:, k] = 0, 0  # exactly zero along the joint axis
            bias[i - 1] = bias[i - 1] + shift[i].T @ (turn[i].T @ (bias[i] + rest @ c[i] + column * free[i]))
            for x in (turn[i], shift[i]):
                rest = ca.tril2symm(ca.tril(x.T @ rest @ x))
            inertia[i - 1] = inertia[i - 1] + rest
    a, out = ca.SX([0, 0, 0, 0, 0, G]), []
    for i in range(n):
        a = turn[i] @ (shift[i] @ a) + c[i]
        out.append(free[i] - ca.dot(gain[i], a))
        a = a + s[i] * out[i]
    return ca.vertcat(*out)


def compiled(model, n, params, again=False):
    def code():
        q, v, p = ca.SX.sym("q", n), ca.SX.sym("v", n), ca.SX.sym("p", params)
        generator = ca.CodeGenerator("f")
        generator.add(ca.Function("f", [q, v, p], [ca.densify(model(q, v, p))], {"cse": True}))
        return generator.dump() + WRAPPER

    return library(f"casadi_{model.__name__}{n}", code, again=again)


def build():
    for n in (10, 20):
        start = cpu()
        compiled(chain_lagrangian, n, 2 * n, again=True)
        emit(f"build N={n}", PEER, cpu() - start)


def w1():
    for n in SIZES:
        time_accel(f"W1 N={n}", PEER, compiled(chain_lagrangian, n, 2 * n).accel, chain(n))


def w2():
    for name, model in [(PEER, arm_lagrangian), ("CasADi tracing Featherstone", arm_aba)]:
        time_accel("W2", name, compiled(model, len(LINKS), 1).accel, ARM)


{"build": build, "w1": w1, "w2": w2}[sys.argv[1]]()
