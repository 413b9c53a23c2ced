#!/usr/bin/env python3
"""Measure SYCL compile time, start-up, kernels and the runtime, beside icpx."""

import argparse
import math
import os
import resource
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
REPO = HERE.parent.parent
VECTOR_ADD = REPO / "examples/sycl/vector_add.cpp"
FAST = ["-O3", "-march=native"]


@dataclass
class Compiler:
    name: str
    command: list[str]
    environment: dict[str, str]

    def run(self, *command: str | Path) -> str:
        environment = os.environ | self.environment
        return subprocess.check_output(command, env=environment, text=True)

    def program(self, source: Path) -> Path:
        return REPO / "build/bench/sycl" / f"{source.stem}.{self.name}"

    def build(self, source: Path, *flags: str) -> None:
        output = self.program(source)
        output.parent.mkdir(parents=True, exist_ok=True)
        self.run(*self.command, "-fsycl", *flags, source, "-o", output)


def children_cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def median_time(
    clock: Callable[[], float], runs: int, work: Callable[[], object]
) -> float:
    times = []
    for _ in range(runs):
        start = clock()
        work()
        times.append(clock() - start)
    return statistics.median(times)


def measure(compiler: Compiler) -> tuple[dict[str, float], dict[str, float]]:
    """Return the seconds for each row of the table, and each kernel's checksum."""
    seconds = {
        "compile (CPU time)": median_time(
            children_cpu_time, 3, lambda: compiler.build(VECTOR_ADD, "-O2")
        ),
        "start to result": median_time(
            time.perf_counter, 5, lambda: compiler.run(compiler.program(VECTOR_ADD))
        ),
    }
    checksums = {}
    for line in compiler.run(compiler.program(HERE / "kernels.cpp")).splitlines():
        name, best, checksum = line.split()
        seconds[name], checksums[name] = float(best), float(checksum)
    seconds["kernels, geometric mean"] = statistics.geometric_mean(
        seconds[name] for name in checksums
    )
    return seconds, checksums


def compare(ours: Compiler, peer: Compiler | None) -> None:
    seconds, checksums = measure(ours)
    peer_seconds, peer_checksums = measure(peer) if peer else ({}, {})
    for name, checksum in peer_checksums.items():
        if not math.isclose(checksum, checksums[name], rel_tol=1e-4):
            raise SystemExit(
                f"{name}: the checksums {checksums[name]} and {checksum} differ"
            )
    print(f"{'':24}{'Conure, ms':>12}{'icpx, ms':>12}{'speed-up':>10}")
    for name, mine in seconds.items():
        theirs = peer_seconds.get(name, math.nan)
        print(f"{name:24}{mine * 1e3:12.2f}{theirs * 1e3:12.2f}{theirs / mine:10.2f}")


def measure_runtime(ours: Compiler) -> None:
    program = ours.program(HERE / "runtime.cpp")
    rates = [float(ours.run(program, "pipes", "2000000")) for _ in range(3)]
    print(f"pipes: {statistics.median(rates) / 1e6:.1f} million words a second")
    for count in (10_000, 100_000, 1_000_000):
        elapsed, peak = ours.run(program, "submit", str(count)).split()
        print(f"{count} submissions: {float(elapsed):.3f} s, {int(peak) >> 10} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--toolchain", type=Path, default=REPO / "build/toolchain")
    parser.add_argument(
        "--intel",
        type=Path,
        metavar="PREFIX",
        help="a conda-forge environment with dpcpp_linux-64",
    )
    parser.add_argument("--only", choices=["build", "measure"], help="do one half")
    options = parser.parse_args()

    ours = Compiler("conure", [f"{options.toolchain}/bin/clang++"], {})
    peer = None
    if options.intel:
        prefix = options.intel.resolve()
        peer = Compiler(
            "icpx",
            [f"{prefix}/bin/icpx", f"-Wl,-rpath,{prefix}/lib"],
            {
                "PATH": f"{prefix}/bin:{os.environ['PATH']}",
                "OCL_ICD_VENDORS": f"{prefix}/etc/OpenCL/vendors",
            },
        )
    if options.only != "measure":
        ours.build(HERE / "runtime.cpp", "-O2", "-fintelfpga")
        for compiler in filter(None, (ours, peer)):
            compiler.build(HERE / "kernels.cpp", *FAST)
    if options.only != "build":
        compare(ours, peer)
        measure_runtime(ours)


if __name__ == "__main__":
    main()
