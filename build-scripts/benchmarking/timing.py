"""Runs the timer on one kernel at one size, and keeps the results."""

import json
import os
import subprocess
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .contenders import placements
from .subject import Failure
from .suite import Kernel

# These must match -fno-polly bit for bit. Other compilers fuse multiplications
# with additions in other places, so they get a tolerance.
EXACT = {"conure", "parallel"}
TOLERANCE = {"f32": 1e-3, "f64": 1e-9}
# OpenBLAS picks a slow kernel on processors that it does not know.
OPENBLAS_KERNELS = ["", "Haswell", "SkylakeX", "Cooperlake"]


@dataclass
class Row:
    level: str
    suite: str
    kernel: str
    case: str
    sizes: list[int]
    seconds: dict[str, float] = field(default_factory=dict)
    # "wrong", "crashed" or "no build", for the contenders that have no time.
    faults: dict[str, str] = field(default_factory=dict)

    def speedup(self, name: str, over: str) -> float | None:
        if name in self.seconds and over in self.seconds:
            return self.seconds[over] / self.seconds[name]
        return None


@dataclass
class Timer:
    program: Path
    clock: str
    budget: float
    openblas_kernel: str | None = None

    def call(
        self,
        kernel: Kernel,
        sizes: list[int],
        libraries: list[Path],
        openblas_kernel: str,
    ) -> list[list[str]] | int:
        """Each library's result, or the index of the one that crashed."""
        named = dict(zip(kernel.size_names, sizes, strict=True))
        lines = [f"clock {self.clock}", f"budget {self.budget}"]
        lines += [f"size {size}" for size in sizes]
        lines += [array.describe(named) for array in kernel.arrays]
        for library in libraries:
            first, *others = placements(library)
            lines += [f"library {first}", *(f"placement {path}" for path in others)]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        if openblas_kernel:
            environment["OPENBLAS_CORETYPE"] = openblas_kernel
        done = subprocess.run(
            self.program,
            input="\n".join(lines),
            stdout=subprocess.PIPE,
            text=True,
            env=environment,
        )
        output = [line.split() for line in done.stdout.splitlines()]
        if not output:
            raise Failure(f"the timer could not set up {kernel.name}")
        if done.returncode:
            return len(output) - 1
        return [line[1:] for line in output if line[0] == "result"]

    def best_openblas_kernel(self, kernel: Kernel, library: Path) -> str:
        def seconds(choice: str) -> float:
            results = self.call(kernel, [500], [library], choice)
            return float("inf") if isinstance(results, int) else float(results[0][0])

        if self.openblas_kernel is None:
            self.openblas_kernel = min(OPENBLAS_KERNELS, key=seconds)
        return self.openblas_kernel

    def measure(self, kernel: Kernel, row: Row, libraries: dict[str, Path]) -> None:
        row.faults = {
            name: "no build"
            for name, path in libraries.items()
            if not path.stat().st_size
        }
        libraries = {
            name: path for name, path in libraries.items() if name not in row.faults
        }
        blas = libraries.get("openblas")
        choice = self.best_openblas_kernel(kernel, blas) if blas else ""
        while isinstance(
            results := self.call(kernel, row.sizes, [*libraries.values()], choice), int
        ):
            name = list(libraries)[results]
            if results == 0:
                raise Failure(
                    f"{kernel.name} crashed at size '{row.case}' as built by '{name}'"
                )
            row.faults[name] = "crashed"
            del libraries[name]
        tolerance = TOLERANCE.get(kernel.arrays[0].element, 0)
        for name, (seconds, identical, error) in zip(libraries, results, strict=True):
            exact = name in EXACT and not blas
            if identical == "1" or (not exact and float(error) < tolerance):
                row.seconds[name] = float(seconds)
            else:
                row.faults[name] = "wrong"


class Results:
    """The latest row for each level, kernel and size. A row comes from one run."""

    def __init__(self, path: Path) -> None:
        self.path = path
        saved = (
            json.loads(path.read_text()) if path.exists() else {"rows": [], "setup": {}}
        )
        self.setup: dict[str, str] = saved["setup"]
        self.rows = {
            self.key(row): row for row in (Row(**fields) for fields in saved["rows"])
        }

    @staticmethod
    def key(row: Row) -> tuple[str, ...]:
        return row.level, row.suite, row.kernel, row.case

    def add(self, row: Row) -> None:
        self.rows[self.key(row)] = row
        partial = self.path.with_suffix(".partial")
        rows = [asdict(row) for row in self.rows.values()]
        partial.write_text(json.dumps({"setup": self.setup, "rows": rows}))
        partial.replace(self.path)
