#!/usr/bin/env python3
"""Compares random mapping programs with and without -fopenmp-transfer-opt."""

import argparse
import itertools
import os
import re
import subprocess
import sys
from pathlib import Path

from random_program import translation_unit

BATCH = 25


def build(compiler: list[str], source: Path, *flags: str) -> Path:
    program = source.with_name(source.stem + flags[-1])
    subprocess.run([*compiler, *flags, "-w", source, "-o", program], check=True)
    return program


def run(program: Path, **settings: str) -> tuple[list[str], int]:
    """Returns the lines that `program` prints, and the bytes that it moves."""
    environment = {**os.environ, "LIBOMPTARGET_INFO": "32", **settings}
    environment["KMP_BLOCKTIME"] = "0"
    result = subprocess.run(
        [program], env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode:
        sys.exit(f"{program} ended with {result.returncode}:\n{result.stderr[-2000:]}")
    moved = sum(map(int, re.findall(r"Copying data.* Size=(\d+)", result.stderr)))
    return result.stdout.splitlines(), moved


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=BATCH)
    parser.add_argument("directory", type=Path, help="where to build the programs")
    parser.add_argument("compiler", nargs="+", help="clang++ and its offload flags")
    options = parser.parse_args()
    options.directory.mkdir(parents=True, exist_ok=True)

    differing: set[int] = set()
    moved_off = moved_on = 0
    seeds = range(options.first, options.first + options.count)
    for batch in (seeds[at : at + BATCH] for at in range(0, len(seeds), BATCH)):
        source = options.directory.resolve() / f"from{batch[0]}.cpp"
        source.write_text(translation_unit(batch))
        # The reference is not optimised at all, which also compiles fastest.
        plain = build(options.compiler, source, "-O0", "-fno-openmp-transfer-opt")
        expected, moved = run(plain)
        moved_off += moved
        optimised = build(options.compiler, source, "-fopenmp-transfer-opt")
        roomy, moved = run(optimised)
        moved_on += moved
        # Room for two small arrays makes the cache evict all the time.
        cramped, _ = run(optimised, LIBOMPTARGET_RESIDENT_LIMIT="10000")
        plain.unlink()
        optimised.unlink()
        for seed, *lines in itertools.zip_longest(batch, expected, roomy, cramped):
            if None in lines or len(set(lines)) > 1:
                differing.add(seed)
                print(f"seed {seed} in {source}:", *lines, sep="\n  ", flush=True)
        print(f"through seed {batch[-1]}", file=sys.stderr, flush=True)

    print(f"{len(seeds)} programs, {len(differing)} differ")
    print(f"bytes moved: {moved_off} without, {moved_on} with")
    # Equal bytes would mean that nothing was tested.
    return int(bool(differing) or moved_on >= moved_off)


if __name__ == "__main__":
    sys.exit(main())
