"""W1 and W2, each as states q and v, params p, and the accelerations expected."""
import json

import numpy as np

from measure import HERE

DATA = HERE.parents[1] / "tests/data"
G = 9.81
SIZES = (2, 5, 10, 20)


def chain(n):
    """W1: 64 states, the parameters (masses, then lengths) and long-double accelerations."""
    i = np.arange(n)
    m, l = 1 + 0.1 * i, 1 - 0.02 * (i % 20)
    k = np.arange(64)[:, None]
    qs, vs = 2 * np.sin(1 + 1.7 * k + 2.3 * i), 2 * np.cos(2 + 0.9 * k + 1.3 * i)
    below = np.cumsum(m[::-1].astype(np.longdouble))[::-1]
    coupling = below[np.maximum.outer(i, i)] * l * l[:, None]
    expected = []
    for q, v in zip(qs.astype(np.longdouble), vs.astype(np.longdouble)):
        mass = coupling * np.cos(q[:, None] - q)
        force = -(coupling * np.sin(q[:, None] - q)) @ v**2 - G * below * l * np.sin(q)
        a = np.zeros_like(q)
        for _ in range(3):  # iterative refinement
            a += np.linalg.solve(mass.astype(float), (force - mass @ a).astype(float))
        expected.append(a)
    return qs, vs, np.concatenate([m, l]), np.array(expected)


def chain_as_tree(n):
    """W1 for rigid-body engines: links as in arm_links.json, and the problem in relative angles."""
    q, v, p, a = chain(n)
    m, l = p[:n], p[n:]
    links = [dict(axis=[0, 1, 0], offset=[0, 0, -l[i - 1] if i else 0], mass=m[i], com=[0, 0, -l[i]],
                  inertia=np.zeros((3, 3)).tolist()) for i in range(n)]
    q, v, a = (np.diff(x, prepend=0) for x in (q, v, a))
    return links, (q, v, p, a)


def arm():
    """W2: the links and the problem."""
    states = json.loads((DATA / "arm.json").read_text())["states"]
    q, v, a = (np.array([state[key] for state in states]) for key in "qva")
    return json.loads((HERE / "arm_links.json").read_text())["links"], (q, v, np.zeros(1), a)


def trees(row):
    """The workloads of the row w1 or w2, each with its links and its problem."""
    return [(f"W1 N={n}", *chain_as_tree(n)) for n in SIZES] if row == "w1" else [("W2", *arm())]
