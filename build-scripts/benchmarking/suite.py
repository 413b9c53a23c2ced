"""Reads the kernels under benchmarks/, each described by its opening comment."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path

from .subject import ROOT, SUFFIXES, Failure

BENCHMARKS = ROOT / "benchmarks"
SUITES = {"kernels": "c", "good": "c", "cpp": "cpp", "rust": "rust", "blas": "c"}


@dataclass(frozen=True)
class Array:
    element: str
    extents: list[str]
    fill: str
    written: bool

    def describe(self, sizes: dict[str, int]) -> str:
        """The array's line in the timer's input."""
        extents = [int(eval(extent, {}, sizes)) for extent in self.extents]
        shape = f"{extents[0]} {math.prod(extents)}"
        return f"array {self.element} {self.fill} {self.written:d} {shape}"


@dataclass(frozen=True)
class Kernel:
    path: Path
    size_names: list[str]
    arrays: list[Array]
    cases: dict[str, list[int]]
    flags: list[str]
    twin: "Kernel | None" = None

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def suite(self) -> str:
        return self.path.parent.name

    @property
    def language(self) -> str:
        return SUITES[self.suite]


def parse_array(text: str, *, written: bool) -> Array:
    match = re.fullmatch(
        r"(f32|f64|[iu](?:8|16|32|64))\[(.+)\](?::(dominant|[1-9]\d*))?", text
    )
    if not match:
        raise ValueError(f"'{text}' is not an array such as f64[n][m]")
    return Array(match[1], match[2].split("]["), match[3] or "any", written)


def read_kernel(path: Path) -> Kernel:
    opening = path.read_text().split("\n\n")[0]
    fields = {
        key: value.split() for key, value in re.findall(r"(?m)^// (\S+): (.*)", opening)
    }
    flags = fields.pop("flags", [])
    if "twin" in fields:
        twin = read_kernel(BENCHMARKS / "kernels" / f"{fields['twin'][0]}.c")
        return replace(twin, path=path, flags=flags, twin=twin)
    try:
        names = fields.pop("sizes")
        arrays = [parse_array(text, written=True) for text in fields.pop("writes")]
        arrays += [parse_array(text, written=False) for text in fields.pop("reads", [])]
        cases = {case: [int(size) for size in sizes] for case, sizes in fields.items()}
    except KeyError as key:
        raise Failure(f"{path}: the opening comment has no {key} line") from None
    except ValueError as error:
        raise Failure(f"{path}: {error}") from None
    for case, sizes in cases.items():
        if len(sizes) != len(names):
            raise Failure(
                f"{path}: '{case}' needs one value for each of {' '.join(names)}"
            )
    return Kernel(path, names, arrays, cases, flags)


def read_suite(suite: str) -> list[Kernel]:
    paths = (BENCHMARKS / suite).glob("*" + SUFFIXES[SUITES[suite]])
    return [read_kernel(path) for path in sorted(paths)]
