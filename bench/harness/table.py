"""The targets, and the table that judges the figures by them."""
from dataclasses import dataclass

GENERATORS = ("SymPy", "CasADi", "MuJoCo", "Pinocchio")
HEYOKA, HEYOKA_BY_HAND = ("heyoka from the Lagrangian",), ("heyoka, equations by hand",)
BIRDS = ("one-pig-impact", "alpha-1.0", "alpha-0.85", "two-pig-impact", "miss", "flat-side", "pig-corner")
SLOPES = {"Double pendulum": (1, 4, 8), "Angry Birds": (1, 4, 19), "Walker": (1, 4), "Woodpecker": (1, 4), "Ball": (1, 4),
          "Pong": (4,)}
MEMORY_LIMIT = 4e9

# Errors below this are rounding alone, and count as equal. The peers' own reach 4e-13 on W1.
ROUNDING = 5e-13


@dataclass
class Target:
    """routh must, or aims to, be so many times as fast as the fastest of some peers."""
    title: str
    workload: str
    peers: tuple
    must: float = None
    aim: float = None
    error: float = None
    own: str = "routh"


def targets(row):
    if row == "w1":
        for n in (2, 5, 10, 20):
            yield Target(f"W1, N = {n}", f"W1 N={n}", GENERATORS, must=2)
            yield Target(f"W1, N = {n}", f"W1 N={n}", ("O(N) by hand",), aim=1 / 1.5)
    if row == "w2":
        yield Target("W2, the arm", "W2", ("CasADi tracing Featherstone",), must=1, aim=1.5)
    if row == "w3":
        for error in ("1e-6", "1e-10"):
            yield Target(f"W3, to {error}", f"W3 to {error}", HEYOKA, must=2, error=float(error))
            yield Target(f"W3, to {error}", f"W3 to {error}", HEYOKA_BY_HAND, aim=1, error=float(error))
    if row == "w4":
        yield Target("W4, a bounce", "W4", ("heyoka, callback in C++",), must=1, aim=2, error=6e-13)
    if row == "w5":
        yield Target("W5, one thread", "W5 threads=1", HEYOKA, must=2, error=1.6e-10)
        yield Target("W5, one thread", "W5 threads=1", HEYOKA_BY_HAND, aim=1, error=1.6e-10)
        yield Target("W5, two threads", "W5 threads=2", ("routh on one thread",), must=1.8, error=1.6e-10)
    if row == "birds":
        for name in BIRDS:
            yield Target(f"Angry Birds, {name}", f"birds {name}", ("SciPy DOP853",), must=1000, aim=10000)
    if row == "pong":
        yield Target("Pong", "Pong", ("fixed steps by hand",), must=1 / 5, aim=1 / 2)
        yield Target("Pong, with no path", "Pong", ("fixed steps by hand",), must=1 / 5, aim=1 / 2, own="routh, as a `Live`")
    if row == "slopes":
        yield Target("Transition matrix", "transition", HEYOKA, must=1, error=1e-8)
        yield Target("Transition matrix", "transition", HEYOKA_BY_HAND, must=1, error=1e-8)
        for name, counts in SLOPES.items():
            for k in counts:
                yield Target(f"{name}, k = {k}", f"slopes {name} k={k}", ("1 + k plain runs",), must=1, aim=2)
    if row == "cubics":
        for p in (0.25, 0.5):
            yield Target(f"Two cubics, p = {p}", f"two-cubics p={p}", ("CasADi with Ipopt",), must=1, error=1e-7)
    if row == "build":
        for n in (10, 20):
            yield Target(f"Build, N = {n}", f"build N={n}", ("SymPy",), must=5)
            yield Target(f"Build, N = {n}", f"build N={n}", ("CasADi",), aim=1)


def fastest(figures, workload, names):
    found = [figure for figure in figures if figure["workload"] == workload and figure["by"] in names]
    return min(found, key=lambda figure: figure["seconds"], default=None)


def number(value):
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.{3 if value >= 1 else 2}g}"


def time_and_error(figure):
    if not figure:
        return ["not run", ""]
    units = [(1, "s"), (1e3, "ms"), (1e6, "µs")]
    scale, unit = next(((scale, unit) for scale, unit in units if figure["seconds"] * scale >= 1), (1e9, "ns"))
    error = "" if figure.get("error") is None else f"{figure['error']:.1e}".replace("e-0", "e-")
    return [f"{'over ' * figure.get('unfinished', False)}{number(figure['seconds'] * scale)} {unit}", error]


def verdict(needed, own, peer, allowed_error):
    if not (own and peer):
        return "not judged"
    if allowed_error is None and peer.get("error") is not None:
        allowed_error = max(peer["error"], ROUNDING)
    if allowed_error is not None and (own.get("error") is None or own["error"] > allowed_error):
        return "**no**, by its error"
    if peer["seconds"] / own["seconds"] >= needed:
        return "yes"
    return "not judged" if peer.get("unfinished") else "**no**"


def line(target, own, peer):
    ratio = f"{'over ' * peer.get('unfinished', False)}{number(peer['seconds'] / own['seconds'])}" if own and peer else ""
    verdicts = [f"{round(needed, 2):,g}: {verdict(needed, own, peer, target.error)}" if needed else ""
                for needed in (target.must, target.aim)]
    name = peer["by"] if peer else ", ".join(target.peers)
    return [target.title, *time_and_error(own), name, *time_and_error(peer), ratio, *verdicts]


def long_chain(figures):
    """The cost counts as linear if a link of 200 takes at most 1.5 times as long as a link of 20."""
    short, long, build = (fastest(figures, name, ["routh"]) for name in ("W1 N=20", "W1 N=200", "build N=200"))
    scaled = short and dict(by="10 times routh at N = 20", seconds=10 * short["seconds"])
    cells = line(Target("W1, N = 200", "W1 N=200", ("routh at N = 20",), aim=1 / 1.5), long, scaled)
    peak = (build or long or {}).get("peak_bytes")
    judged = f"{'yes' if peak < MEMORY_LIMIT else '**no**'}, {peak / 1e9:.2f} GB" if long and peak else "not judged"
    cells[-2] = f"4 GB: {judged}"
    return cells


def lay_out(header, lines, right):
    rule = ["--:" if column in right else "---" for column in range(len(header))]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rule, *lines])


def markdown(figures_by_row, with_others):
    figures = [figure for row in figures_by_row.values() for figure in row]
    if alone := fastest(figures, "W5 threads=1", ["routh"]):
        figures.append(alone | dict(workload="W5 threads=2", by="routh on one thread"))
    lines, used = [], []
    for row in sorted(figures_by_row, key=lambda row: row == "build"):
        for target in targets(row):
            pair = [fastest(figures, target.workload, names) for names in ([target.own], target.peers)]
            lines.append(line(target, *pair))
            used += pair
        if row == "w1":
            lines.append(long_chain(figures))
    header = ["Workload", "routh", "Error", "Peer", "Its time", "Its error", "Times as fast", "Must", "Aim"]
    text = lay_out(header, lines, right={1, 2, 4, 5, 6})
    if with_others:
        others = [[figure["workload"], figure["by"], *time_and_error(figure)] for figure in figures if figure not in used]
        text += "\n\n" + lay_out(["Workload", "By", "Time", "Error"], others, right={2, 3})
    return text
