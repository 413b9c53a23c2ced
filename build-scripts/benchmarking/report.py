"""Turns rows of results into Markdown tables."""

from collections.abc import Callable, Iterable
from statistics import geometric_mean
from typing import TypeVar

from .contenders import LINEUPS, PEERS, TITLES
from .timing import Row

K = TypeVar("K")
Ratio = Callable[[Row], float | None]
HEADINGS = {
    "kernels": "C kernels",
    "cpp": "C++ kernels",
    "rust": "Rust kernels",
    "good": "Loops that are already fast",
    "blas": "The plain product against OpenBLAS",
}


def group(rows: Iterable[Row], key: Callable[[Row], K]) -> dict[K, list[Row]]:
    groups: dict[K, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def speedup(name: str) -> Ratio:
    return lambda row: row.speedup(name, LINEUPS[row.suite][0])


def best_peer(row: Row) -> float | None:
    return max(
        (ratio for peer in PEERS if (ratio := row.speedup(peer, "off"))), default=None
    )


def values(rows: list[Row], ratio: Ratio) -> list[float]:
    return [value for row in rows if (value := ratio(row))]


def columns(rows: list[Row]) -> dict[str, Ratio]:
    """The ratios that these rows of one suite have, by heading."""
    ratios = {TITLES[name]: speedup(name) for name in LINEUPS[rows[0].suite][1:]}
    ratios["Best peer"] = best_peer
    ratios["Conure's time / twin's"] = lambda row: row.speedup("twin", "conure")
    ratios["Gain from threads"] = lambda row: row.speedup("parallel", "conure")
    faulty = {TITLES[name] for row in rows for name in row.faults}
    return {
        key: ratio
        for key, ratio in ratios.items()
        if values(rows, ratio) or key in faulty
    }


def duration(seconds: float) -> str:
    for unit, scale in [("s", 1), ("ms", 1e-3), ("µs", 1e-6)]:
        if seconds >= 0.9995 * scale:
            return f"{seconds / scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def table(heading: list[str], lines: list[list[str]], labels: int) -> str:
    rule = ["---"] * labels + ["---:"] * (len(heading) - labels)
    return "".join(f"| {' | '.join(line)} |\n" for line in [heading, rule, *lines])


def cell(row: Row, heading: str, ratio: Ratio) -> str:
    faults = {TITLES[name]: fault for name, fault in row.faults.items()}
    return f"{value:.2f}" if (value := ratio(row)) else faults.get(heading, "")


def details(rows: list[Row]) -> str:
    reference = LINEUPS[rows[0].suite][0]
    ratios = columns(rows)
    lines = [
        [row.kernel, " ".join(map(str, row.sizes)), duration(row.seconds[reference])]
        + [cell(row, heading, ratio) for heading, ratio in ratios.items()]
        for row in rows
    ]
    return table(["Kernel", "Sizes", TITLES[reference], *ratios], lines, 2)


def summary(rows: list[Row]) -> str:
    """Geometric means for each size, and Conure's worst case."""
    ratios = columns(rows)
    by_size = rows[0].suite not in ("good", "blas")
    lines = []
    for case, members in group(
        rows, lambda row: row.case if by_size else "all"
    ).items():
        line = [case, str(len(members))]
        for ratio in ratios.values():
            found = values(members, ratio)
            count = "" if len(found) == len(members) else f" (of {len(found)})"
            line.append(f"{geometric_mean(found):.2f}{count}" if found else "")
        ours = [
            (v, row.kernel, row.case)
            for row in members
            if (v := speedup("conure")(row))
        ]
        line.append("{:.2f} ({}, {})".format(*min(ours)) if ours else "")
        lines.append(line)
    return table(["Geometric mean", "Cases", *ratios, "Conure's lowest"], lines, 1)


def sections(rows: Iterable[Row], *, fold: bool) -> str:
    """One section for each suite and level; `fold` hides the long tables."""
    ordered = sorted(
        rows, key=lambda row: (list(HEADINGS).index(row.suite), row.kernel)
    )
    parts = []
    for (suite, level), members in group(
        ordered, lambda row: (row.suite, row.level)
    ).items():
        body = details(members)
        if fold:
            body = f"<details><summary>Every kernel</summary>\n\n{body}\n</details>\n"
        tables = [summary(members), body] if fold else [body, summary(members)]
        parts += [f"### {HEADINGS[suite]}, `{level}`\n", *tables]
    return "\n".join(parts)
