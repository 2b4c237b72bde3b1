"""The scenarios of Angry Birds Space, as a careful user of SciPy would write them.

DOP853 runs at 1e-10 from event to event. solve_ivp sees an event only where its function has changed sign at the end of
a step, so each scenario gets the longest step limit at which every event of the reference is still found.
"""
import json
import math

import numpy as np
from scipy.integrate import solve_ivp

from measure import best, emit
from problems import DATA

SIDE, MASS = 0.9, 1.5
HALF, INERTIA = SIDE / 2, MASS * SIDE**2 / 6
DRAG = 0.06 * 0.8 * SIDE**2 / (2 * MASS)

# Points of the plane are complex numbers. The state is (x, y, angle) for each of three squares, and then their rates.
CENTRE, RADIUS, FIELD, PULL = np.array([0, 15 - 3j]), np.array([2.2, 1.8]), np.array([6.0, 5.0]), [60.0, 40.0]
CORNERS = HALF * np.array([1 - 1j, 1 + 1j, -1 + 1j, -1 - 1j])
OWNER, OTHER = np.array([(a, b) for a in range(3) for b in range(3) if a != b]).T

STEP_LIMITS = [math.inf, *(2 * 0.9**k for k in range(60))]


def flow(inside):
    """The rates, given which square is in which field. For so few numbers, plain floats are faster than arrays."""
    falling = [(3 * int(body), complex(CENTRE[planet]), PULL[planet]) for body, planet in np.argwhere(inside)]

    def rates(_, state):
        y = state.tolist()
        out = y[9:] + [0.0] * 9
        for i, centre, pull in falling:
            offset, velocity = complex(y[i], y[i + 1]) - centre, complex(y[9 + i], y[10 + i])
            a = -pull * offset / abs(offset) ** 3 - DRAG * abs(velocity) * velocity
            out[9 + i] += a.real
            out[10 + i] += a.imag
        return out

    return rates


def placed(y):
    """The squares' centres and turns, the corners in the other squares' frames, and the planets in each square's."""
    centre, turn = y[0:9:3] + 1j * y[1:9:3], np.exp(1j * y[2:9:3])
    corners = centre[:, None] + turn[:, None] * CORNERS
    back = turn.conj()[:, None]
    return centre, turn, (corners[OWNER] - centre[OTHER, None]) * back[OTHER], (CENTRE - centre[:, None]) * back


def gaps(corners, planets):
    """Of each corner from each other square, and of each square from each planet. Only an overlap is negative."""
    beyond = np.hypot(np.maximum(abs(planets.real) - HALF, 0), np.maximum(abs(planets.imag) - HALF, 0))
    return np.maximum(abs(corners.real), abs(corners.imag)) - HALF, beyond - RADIUS


def clearance(_, y):
    corner_gaps, planet_gaps = gaps(*placed(y)[2:])
    return min(corner_gaps.min(), planet_gaps.min())


def edge_margins(y, sides):
    return sides * (abs((y[0:9:3] + 1j * y[1:9:3])[:, None] - CENTRE) - FIELD)


def strike(y, restitution):
    """Applies the impulse of the least gap to the state."""
    centre, turn, corners, planets = placed(y)
    corner_gaps, planet_gaps = gaps(corners, planets)
    if corner_gaps.min() < planet_gaps.min():
        pair, corner = np.unravel_index(corner_gaps.argmin(), corner_gaps.shape)
        local, body = corners[pair, corner], OTHER[pair]
        outward = np.sign(local.real) if abs(local.real) > abs(local.imag) else 1j * np.sign(local.imag)
        pushes = [(body, -outward * turn[body]), (OWNER[pair], outward * turn[body])]
    else:
        body, planet = np.unravel_index(planet_gaps.argmin(), planet_gaps.shape)
        seen = planets[body, planet]
        local = complex(np.clip(seen.real, -HALF, HALF), np.clip(seen.imag, -HALF, HALF))
        pushes = [(body, (local - seen) / abs(local - seen) * turn[body])]
    point, row = centre[body] + turn[body] * local, np.zeros((3, 3))
    for party, normal in pushes:
        row[party] = normal.real, normal.imag, ((point - centre[party]).conjugate() * normal).imag
    response, row = (row / [MASS, MASS, INERTIA]).ravel(), row.ravel()
    y[9:] -= (1 + restitution) * (row @ y[9:]) / (row @ response) * response


def run(scenario, step_limit):
    """The times of the events, and the last state. It gives up once there are too many events."""
    t, y, times = 0.0, np.array(scenario["initial_state"]), []
    sides = np.sign(edge_margins(y, 1))

    def edge(_, y):
        return edge_margins(y, sides).min()

    for event in (clearance, edge):
        event.terminal, event.direction = True, -1
    while len(times) <= len(scenario["events"]):
        leg = solve_ivp(flow(sides < 0), (t, scenario["horizon"]), y, "DOP853", events=(clearance, edge),
                        rtol=1e-10, atol=1e-10, max_step=step_limit)
        t, y = leg.t[-1], leg.y[:, -1].copy()
        if leg.status != 1:
            break
        times.append(t)
        if leg.t_events[0].size:
            strike(y, 2 * scenario["alpha"] - 1)
        else:
            sides.flat[edge_margins(y, sides).argmin()] *= -1
    return times, y


def finds_every_event(scenario, step_limit):
    found, expected = run(scenario, step_limit)[0], [event["time"] for event in scenario["events"]]
    return len(found) == len(expected) and np.allclose(found, expected, rtol=0, atol=1e-5)


for scenario in json.loads((DATA / "angry-birds-space.json").read_text())["scenarios"]:
    limit = next(limit for limit in STEP_LIMITS if finds_every_event(scenario, limit))
    seconds, (_, end) = best(lambda: run(scenario, limit), 20)
    emit(f"birds {scenario['name']}", "SciPy DOP853", seconds, abs(end - scenario["final_state"]).max(),
         step_limit=limit if limit < math.inf else None)
