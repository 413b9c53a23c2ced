"""Chooses inputs on which a program is defined, and lays its arrays out against guard pages.

An array gets just the elements between the lowest and the highest that the
loops can reach. The cases are written in the format of runtime/driver.cpp.
"""

import math
from dataclasses import dataclass, field
from random import Random

from .model import COMPLEX, MOST_SHIFT, Array, Interval, Program, Subscript, bits

CASES = 14
MOST_ELEMENTS = 1 << 18
# Sums and products with these overflow 32 or 64 bits, in elements or in bytes.
HUGE = [-1, 2**31, 2**32 - 1, 2**32, 2**61, 2**62 + 1, 2**63 - 1, -(2**63)]
Bounds = list[tuple[int, int]]


def draw_sizes(random: Random, program: Program, case: int) -> dict[str, int]:
    """Degenerate sizes first, then ones around the vector widths, then large ones."""
    if case < 3:
        choices = [-2, 0, 0, 1, 1, 2, 3, 4, 9, 40] if case else [0, 1]
    elif case < 7:
        choices = [*range(2, 36), 1, 8, 16, 32, 48, 64]
    else:
        choices = [*range(36, 140, 3), 64, 128, 129, 192, 255, 256, 257, 300]
        choices += [513, 700, 1030, 2051]
    sizes = {name: random.choice(choices) for name in program.sizes}
    if "shift" in program.offsets:
        sizes["shift"] = random.randint(-MOST_SHIFT, MOST_SHIFT)
    return sizes


def subscript_bounds(
    subscript: Subscript, span: Interval, sizes: dict[str, int]
) -> tuple[int, int]:
    low, high = (end.at(sizes) // subscript.divisor for end in span)
    if subscript.modulus and low >= 0 and high >= subscript.modulus:
        return 0, subscript.modulus - 1
    if subscript.last:
        last = subscript.last.at(sizes)
        low, high = (min(max(end - subscript.margin, 0), last) for end in (low, high))
    if subscript.wraps:
        return low + sizes["shift"], high + sizes["shift"]
    return low, high


def iterations(program: Program, sizes: dict[str, int]) -> list[int]:
    """For each region, an upper bound on how often it runs."""
    return [
        math.prod(max(t.at(sizes), 0) for t in region.trips)
        for region in program.regions
    ]


def reach(program: Program, sizes: dict[str, int]) -> dict[Array, list[Bounds]] | None:
    """The bounds of every access that may run; None if the program is undefined on these sizes."""
    unsigned = program.counter_type[0] == "u"
    least = 0 if unsigned else -1000
    # A counter goes up to one step past its bound.
    most = 2 ** (bits(program.counter_type) - (not unsigned)) - 5
    extents = {array: [e.at(sizes) for e in array.extents] for array in program.arrays}
    if unsigned and any(sizes[name] < 0 for name in program.sizes):
        return None
    if program.form.layout == "typed" and any(min(e) < 1 for e in extents.values()):
        return None
    if any(math.prod(map(abs, e)) > MOST_ELEMENTS for e in extents.values()):
        return None
    found: dict[Array, list[Bounds]] = {}
    for array in program.arrays:
        found[array] = found[array.twin] if array.twin else []
    for region, count in zip(program.regions, iterations(program, sizes), strict=True):
        if not count:
            continue
        if any(
            low.at(sizes) < least or high.at(sizes) > most
            for low, high in region.indices
        ):
            return None
        if any(value.at(sizes) < 0 for value in region.assumed):
            return None
        for access, spans in region.accesses:
            pairs = zip(access.subscripts, spans, strict=True)
            bounds = [
                subscript_bounds(subscript, span, sizes) for subscript, span in pairs
            ]
            limits = zip(bounds, extents[access.array], strict=True)
            if any(low < 0 or high >= extent for (low, high), extent in limits):
                return None
            found[access.array].append(bounds)
    return found


def flat_range(accesses: list[Bounds], pitches: list[int]) -> range:
    """The offsets from the lowest to the highest that the accesses reach."""
    offsets = []
    for bounds in accesses:
        low = high = 0
        for (first, last), pitch in zip(bounds, pitches, strict=True):
            low, high = sorted([low * pitch, high * pitch])
            low, high = low + first, high + last
        offsets += [low, high]
    return range(min(offsets), max(offsets) + 1) if offsets else range(0)


@dataclass
class Placement:
    """Where an array lies: offsets count elements from the start of its block."""

    array: Array
    needs: int
    origin: int = 0
    length: int = 0
    rows: list[tuple[int, int]] = field(default_factory=list)
    block: int = 0

    def move(self, distance: int) -> None:
        self.origin += distance
        self.needs += distance
        self.rows = [(start + distance, length) for start, length in self.rows]


class Layout:
    def __init__(self, random: Random, program: Program, sizes: dict[str, int]) -> None:
        self.random, self.program, self.form = random, program, program.form
        self.values = dict(sizes)
        fails = self.form.checked and random.random() < 0.35
        self.too_short = random.choice(program.arrays) if fails else None
        for array in program.arrays:
            if array.pitch:
                self.values[array.pitch] = self.draw_pitch(
                    max(array.extents[-1].at(sizes), 0)
                )
        self.values["base"] = random.choice([0, 0, 2**63 - random.randint(1, 80)])

    def arguments(self) -> list[int]:
        """Now and then, where that can only fail a check, a pitch or the shift is huge."""
        program, values = self.program, dict(self.values)
        names = [name for name in program.parameters if name not in program.sizes]
        safe = self.form.checked and program.size_type[0] == "u"
        if safe and names and self.random.random() < 0.1:
            values[self.random.choice(names)] = self.random.choice(HUGE)
        return [values[name] for name in program.parameters]

    def draw_pitch(self, width: int) -> int:
        choices = [width] * 6 + [width + 1, width + 7, width // 2, max(width - 1, 0), 0]
        if self.form.raw and self.program.size_type[0] == "i":
            choices.append(-width)
        return self.random.choice(choices)

    def shorten(self, length: int) -> int:
        return max(
            length - self.random.choice([1, 1, self.random.randint(1, length + 1)]), 0
        )

    def may_share(self, *arrays: Array) -> bool:
        return not (self.form.exclusive and any(array.written for array in arrays))

    def place(self, array: Array, accesses: list[Bounds]) -> Placement:
        pitches = [pitch.at(self.values) for pitch in array.pitches]
        if self.program.has_rows(array):
            count = max((bounds[0][1] + 1 for bounds in accesses), default=0)
            width = flat_range([bounds[1:] for bounds in accesses], pitches[1:]).stop
            return self.place_rows(array, count, width)
        touched = flat_range(accesses, pitches)
        if self.form.raw:
            return Placement(array, len(touched), -touched.start)
        length = math.prod(pitches) if self.form.layout == "typed" else touched.stop
        if array is self.too_short:
            length = self.shorten(length)
        return Placement(array, length, length=length)

    def place_rows(self, array: Array, count: int, width: int) -> Placement:
        random = self.random
        lengths = [width] * count
        if random.random() < 0.2:
            lengths = [width + random.randint(0, 3) for _ in lengths]
        if array is self.too_short and count:
            if random.random() < 0.2:
                del lengths[self.shorten(count) :]
            else:
                for row in random.choices(range(count), k=random.choice([1, 1, count])):
                    lengths[row] = self.shorten(width)
        if array.sentinel and lengths and random.random() < 0.4:
            lengths[random.randrange(len(lengths)) :] = [0]
        order = list(range(len(lengths)))
        if random.random() < 0.4:
            random.shuffle(order)
        starts, end = [0] * len(order), 0
        for row in order:
            starts[row], end = end, end + lengths[row]
        if order and self.may_share(array) and random.random() < 0.25:
            for row in random.choices(order, k=random.choice([1, 1, count])):
                starts[row] = random.choice(starts) + random.choice([0, 0, 0, 1])
        rows = list(zip(starts, lengths, strict=True))
        return Placement(array, max(map(sum, rows), default=0), rows=rows)

    def overlap(self, placements: list[Placement]) -> None:
        """Moves one array into another's block, at the same address or near it, or just touching."""
        first, second = self.random.sample(placements, 2)
        if first.array.cell == second.array.cell and self.may_share(
            first.array, second.array
        ):
            anywhere = self.random.randint(0, first.needs)
            second.block = first.block
            second.move(
                self.random.choice(
                    [0, 0, 1, 5, anywhere, max(first.needs - 1, 0), first.needs]
                )
            )

    def describe(self, accesses: dict[Array, list[Bounds]]) -> str:
        random = self.random
        placements = [self.place(array, bounds) for array, bounds in accesses.items()]
        for block, placement in enumerate(placements):
            placement.block = block
        if len(placements) > 1 and random.random() < 0.3:
            self.overlap(placements)
        data = random.choice(
            ["unit", "unit", "small", "small", "positive", "positive", "special"]
        )
        lines = [f"case {random.getrandbits(32)} {data}"]
        lines += [f"size {value}" for value in self.arguments()]
        for block, owner in enumerate(placements):
            needs = max(
                (other.needs for other in placements if other.block == block), default=0
            )
            element = owner.array.element
            parts = 2 if element in COMPLEX else 3 if owner.array.points else 1
            side = random.choice(["front", "back"])
            lines.append(
                f"block {COMPLEX.get(element, element)} {parts} {needs} {side}"
            )
        for placed in placements:
            rows = "".join(f" {start} {length}" for start, length in placed.rows)
            shape = f"{placed.origin} {placed.length} {len(placed.rows)}{rows}"
            lines.append(f"array {placed.block} {shape}")
        return "\n".join([*lines, "run\n"])


def choose_cases(random: Random, program: Program, most_iterations: int) -> list[str]:
    cases = []
    for case in range(CASES if program.sizes else CASES // 3):
        sizes = draw_sizes(random, program, case)
        for _ in range(20):
            cheap = max(iterations(program, sizes)) <= most_iterations
            if cheap and (accesses := reach(program, sizes)) is not None:
                cases.append(Layout(random, program, sizes).describe(accesses))
                break
            if sizes.get("shift", 0) < 0 and cheap:
                sizes["shift"] += 1
                continue
            if not program.sizes:
                break
            name = random.choice(program.sizes)
            sizes[name] = sizes[name] * 2 // 3 if sizes[name] > 9 else sizes[name] + 1
    return cases
