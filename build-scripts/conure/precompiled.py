"""Choose the headers to precompile for the files that share their flags.

Most of a compilation in LLVM is reading headers. build-scripts/with-pch makes
and uses the precompiled header, and only on a miss in ccache: so the header,
which is bound to one checkout, stays out of the keys that all of them share.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from .includes import IncludeGraph, reachable
from .plan import Compile
from .support import digest, write_if_changed

FEWEST_USERS = 3
SMALLEST_SHARE = 0.4


def common_headers(
    graph: IncludeGraph, sources: list[str], changed: set[str]
) -> list[str]:
    """Return upstream's headers that many of these sources include."""
    users = Counter(path for source in sources for path in graph.closure([source]))
    enough = max(FEWEST_USERS, SMALLEST_SHARE * len(sources))

    def is_common(path: str) -> bool:
        return path.endswith(".h") and users[path] >= enough and path not in changed

    def look_inside(path: str) -> list[str]:
        # Deeper in a public header, an #include may be for another system.
        stop = is_common(path) or ("/include/" in path and path not in changed)
        return [] if stop else graph.includes(path)

    return sorted(filter(is_common, reachable(sources, look_inside)))


def write_headers(
    build: Path, graph: IncludeGraph, compiles: Iterable[Compile], changed: set[str]
) -> dict[str, str]:
    """Return the header to precompile for each set of flags that gains by one."""
    groups = defaultdict(list)
    for step in compiles:
        if step.source.endswith(".cpp"):
            groups[step.flags].append(step.source)
    chosen = {}
    for flags, sources in groups.items():
        if headers := common_headers(graph, sources, changed):
            name = chosen[flags] = f"pch/{digest(flags, headers)}.h"
            text = "".join(f'#include "../{path}"\n' for path in headers)
            write_if_changed(build / name, text.encode())
            write_if_changed(build / f"{name}.flags", flags.encode())
    return chosen
