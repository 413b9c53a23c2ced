#!/usr/bin/env python3
"""Measure the bytes that OpenMP programs move, and their time; see docs/openmp.md."""

import argparse
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "build-scripts"))

from conure import packages, upstream  # noqa: E402
from conure.support import BUILD, TOOLCHAIN  # noqa: E402

PROGRAMS = ["jacobi.c", "cg.c", "nbody.c", "called.c", "vector.cpp", "monitor.c"]
VARIANTS = ["stock", "hand", "conure"]
FOLDER = BUILD / "benchmarks/openmp"
MAX_BYTES_OVER_HAND = 1.1
MIN_HIDDEN = 0.7


@dataclass
class Result:
    output: str
    moved: int
    seconds: float


def executable(source: str, variant: str) -> Path:
    return FOLDER / f"{Path(source).stem}-{variant}"


def stock_flags() -> list[str]:
    """Link to Debian's libomptarget, which its clang package does not include."""
    names = ["liboffload-{}", "liboffload-{}-dev"]
    root = packages.debian(*map(upstream.pinned, names))
    stock = upstream.stock() / "lib"
    folders = [root / f"usr/lib/llvm-{upstream.MAJOR}/lib", stock, TOOLCHAIN / "lib"]
    search = [flag for path in folders for flag in (f"-L{path}", f"-Wl,-rpath,{path}")]
    # It looks for libLLVM only beside itself, so the program has to load that.
    return [*search, "-Wl,--no-as-needed", f"-l:libLLVM.so.{upstream.SO_VERSION}"]


def build(source: str, variant: str, target: str) -> None:
    prefix, flags = TOOLCHAIN, []
    if variant != "conure" and target.startswith("sm_"):
        # Debian has no device runtime for NVIDIA GPUs.
        flags = ["-fno-openmp-transfer-opt", "-fno-polly"]
    elif variant != "conure":
        prefix, flags = upstream.stock(), stock_flags()
    offload = "--offload-arch" if target.startswith("sm_") else "-fopenmp-targets"
    command = [
        prefix / "bin" / ("clang++" if source.endswith(".cpp") else "clang"),
        *("-O2", "-fopenmp", f"{offload}={target}", *flags),
        *(["-DHAND"] if variant == "hand" else []),
        *(str(HERE / source), "-lm", "-o", str(executable(source, variant))),
    ]
    subprocess.run(list(map(str, command)), check=True)


def run(program: Path, **settings: str) -> subprocess.CompletedProcess[str]:
    # With one thread, a reduction on the host plug-in always adds in one order.
    environment = os.environ | {
        "OMP_NUM_THREADS": "1",
        "OMP_TARGET_OFFLOAD": "mandatory",
    }
    return subprocess.run(
        [program],
        env=environment | settings,
        capture_output=True,
        text=True,
        check=True,
    )


def measure(program: Path) -> Result:
    traced = run(program, LIBOMPTARGET_INFO="32")
    moved = sum(map(int, re.findall(r"Copying data.* Size=(\d+)", traced.stderr)))
    times = []
    for _ in range(3):
        start = time.perf_counter()
        run(program)
        times.append(time.perf_counter() - start)
    return Result(traced.stdout, moved, min(times))


def report_transfers() -> bool:
    print(f"{'':12}{'MB moved':^30}{'':10}{'seconds':^24}")
    print(f"{'':12}{'stock':>10}{'hand':>10}{'conure':>10}{'/ hand':>10}", end="")
    print(f"{'stock':>8}{'hand':>8}{'conure':>8}  output")
    passed = True
    for source in PROGRAMS:
        results = [measure(executable(source, variant)) for variant in VARIANTS]
        _, hand, conure = results
        same = len({result.output for result in results}) == 1
        ratio = conure.moved / hand.moved
        passed &= same and ratio <= MAX_BYTES_OVER_HAND
        moved = "".join(f"{result.moved / 1e6:10.2f}" for result in results)
        seconds = "".join(f"{result.seconds:8.3f}" for result in results)
        print(
            f"{source:12}{moved}{ratio:10.2f}{seconds}  {'same' if same else 'DIFFERS'}"
        )
    return passed


def report_overlap() -> bool:
    print(f"\n{'milliseconds':28}{'transfer':>10}{'work':>8}{'both':>8}{'hidden':>8}")
    passed = True
    for variant in ("stock", "conure"):
        for line in run(executable("overlap.c", variant)).stdout.splitlines():
            name, *times = line.split()
            transfer, work, both = (float(seconds) * 1e3 for seconds in times)
            hidden = (transfer + work - both) / min(transfer, work)
            passed &= variant == "stock" or hidden >= MIN_HIDDEN
            print(
                f"{name:20}{variant:8}{transfer:10.1f}{work:8.1f}{both:8.1f}{hidden:8.0%}"
            )
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--target", default="x86_64-pc-linux-gnu", help="or a GPU, such as sm_90"
    )
    parser.add_argument("--only", choices=["build", "run"])
    options = parser.parse_args()
    if options.only != "run":
        FOLDER.mkdir(parents=True, exist_ok=True)
        for source in PROGRAMS:
            for variant in VARIANTS:
                build(source, variant, options.target)
        for variant in ("stock", "conure"):
            build("overlap.c", variant, options.target)
    if options.only == "build":
        return 0
    return int(not all([report_transfers(), report_overlap()]))


if __name__ == "__main__":
    sys.exit(main())
