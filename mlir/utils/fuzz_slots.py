#!/usr/bin/env python3
"""Checks that generated C programs print the same after a trip through MLIR.

clang, mlir-opt and mlir-translate are taken from PATH.
"""

import argparse
import itertools
import subprocess
import sys
import tempfile
from pathlib import Path

from roundtrip import compile_via_mlir
from slot_programs import generate

BATCH = 50
# -O2 acts on any alignment or poison that the passes invent.
FLAGS = (["-O0"], ["-O2", "-g"], ["-O0", "-g"])


def find_differences(seeds: range, flags: list[str], folder: Path) -> list[int]:
    """Returns the seeds whose programs print something else, or nothing."""
    source = folder / "programs.c"
    source.write_text(generate(seeds))
    direct, trip = str(folder / "direct"), str(folder / "trip")
    clang = ["clang", "-w", "-fno-strict-aliasing", str(source)]
    subprocess.check_call([*clang, "-o", direct])
    expected = subprocess.check_output([direct], text=True).splitlines()
    try:
        compile_via_mlir([*clang, *flags, "-o", trip], unoptimized=True)
        actual = subprocess.check_output([trip], text=True).splitlines()
    except subprocess.CalledProcessError:
        # A crash takes the whole batch with it, so look for one culprit.
        half = len(seeds) // 2
        for part in (seeds[:half], seeds[half:]) if half else ():
            if culprits := find_differences(part, flags, folder):
                return culprits
        return list(seeds)
    return [s for s, line in zip(seeds, expected, strict=True) if line not in actual]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=150)
    parser.add_argument("--print", action="store_true", help="only print the C")
    args = parser.parse_args()
    if args.seed < 0 or args.count < 1:
        parser.error("--seed must not be negative, and --count must be positive")
    seeds = range(args.seed, args.seed + args.count)
    if args.print:
        print(generate(seeds))
        return

    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for start, flags in zip(range(0, len(seeds), BATCH), itertools.cycle(FLAGS)):
            batch = seeds[start : start + BATCH]
            for seed in find_differences(batch, flags, Path(folder)):
                print(f"seed {seed} differs at {' '.join(flags)}", flush=True)
                failures += 1
    print(f"{len(seeds)} programs, {failures} differ")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
