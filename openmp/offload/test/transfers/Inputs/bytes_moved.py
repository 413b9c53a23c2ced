#!/usr/bin/env python3
"""Runs a program, and adds to each line that it prints the bytes moved for it."""

import os
import re
import subprocess
import sys


def main() -> int:
    result = subprocess.run(
        sys.argv[1:],
        env={**os.environ, "LIBOMPTARGET_INFO": "32"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    moved = {"host": 0, "device": 0}
    for line in result.stdout.splitlines():
        if copy := re.search(r"Copying data from (\w+) .* Size=(\d+)", line):
            moved[copy[1]] += int(copy[2])
        else:
            print(f"{line} | in {moved['host']}, out {moved['device']}")
            moved = dict.fromkeys(moved, 0)
    return result.returncode


if __name__ == "__main__":
    sys.exit(main())
