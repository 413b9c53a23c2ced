"""Assembles a program from loops and statements, and perturbs them on the way.

A shape asks for the textbook bounds and subscripts. Now and then it gets one
that is off by one, reversed, strided or wrapped instead, since a near miss is
what fools a dependence test. Subscripts are then shifted so as never to be
negative, and arrays grow to hold them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random

from .affine import Affine, Range, Scope, highest, lowest
from .model import (
    COMPLEX,
    FLOATS,
    INTEGERS,
    MOST_SHIFT,
    Array,
    Assignment,
    Assumption,
    Branch,
    DataTest,
    Element,
    Exit,
    Form,
    IndexTest,
    Loop,
    OverflowTest,
    Program,
    Region,
    Scalar,
    Statement,
    Subscript,
    Swap,
    Test,
    Value,
)

NAMES = "abcdefgh"
ZERO = Affine.of(0)
COUNTER_TYPES = {
    "c": ["i32"] * 8 + ["i64", "i64", "usize", "usize", "u32", "u32", "i16", "u8"],
    "cpp": ["usize"] * 8 + ["i32"] * 4 + ["i64", "u32", "u16"],
    "rust": ["usize"] * 8 + ["u32", "i32"],
}


class Builder:
    def __init__(self, random: Random, number: int, form: Form, floats: float) -> None:
        """`floats` is the probability that the data are not integers."""
        self.random = random
        self.program = Program(
            number, form, random.choice(COUNTER_TYPES[form.language])
        )
        self.oddity = random.choice([0, 0, 0.03, 0.1])
        reals = list(COMPLEX) if self.chance(0.06) else FLOATS
        self.element = random.choice(reals if self.chance(floats) else INTEGERS)
        self.mixed = self.element not in COMPLEX and self.chance(0.2)
        self.points = self.element not in COMPLEX and self.chance(0.06)
        self.wrapping = self.chance(0.04)
        self.sizes = [self.new_size(name) for name in "nmp"]
        self.scope: Scope = ()
        self.block = self.program.body
        self.region = self.new_region()
        self.scalars = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def odd(self, weight: float = 1) -> bool:
        return self.chance(self.oddity * weight)

    def new_size(self, name: str) -> Affine:
        if self.program.form.name == "array" or self.chance(0.08):
            return Affine.of(self.random.choice([3, 4, 8, 13, 16, 24, 33, 50, 64, 67]))
        self.program.sizes.append(name)
        return Affine.of(name)

    def size(self) -> Affine:
        return self.random.choice(self.sizes)

    def new_region(self) -> Region:
        region = Region(
            [highest(loop.stop - loop.start, self.scope) for loop in self.scope]
        )
        self.program.regions.append(region)
        return region

    def interval(self, value: Affine) -> tuple[Affine, Affine]:
        return lowest(value, self.scope), highest(value, self.scope)

    @property
    def counters(self) -> list[Affine]:
        return [Affine.of(loop.counter) for loop in self.scope]

    def element_type(self) -> str:
        """Floats and integers do not meet, as converting a large float is undefined."""
        if not self.mixed:
            return self.element
        return self.random.choice(FLOATS if self.element in FLOATS else INTEGERS)

    def array(self, rank: int, *, reuse: float = 0.1, written: bool = True) -> Array:
        """An array of this rank; with probability `reuse`, one that is already in use."""
        arrays = self.program.arrays
        fitting = [
            array
            for array in arrays
            if array.rank == rank and self.writable(array) and not array.sentinel
        ]
        crowded = not self.has_room(1)
        if fitting and (crowded or self.chance(reuse)):
            return self.random.choice(fitting)
        element = self.element_type()
        if self.mixed and not written and not crowded and self.chance(0.3):
            element = self.random.choice(INTEGERS[:4])
        array = Array(NAMES[len(arrays)], element, [ZERO] * rank)
        array.points = self.points and self.chance(0.7)
        flat = self.program.form.layout == "flat" and rank > 1
        if self.program.by_class(array) or (flat and self.chance(0.25)):
            array.pitch = f"{array.name}_pitch"
        arrays.append(array)
        return array

    def has_room(self, count: int) -> bool:
        # Each of the three ranks may still need an array of its own.
        return len(self.program.arrays) + count <= len(NAMES) - 3

    def twins(self, rank: int) -> list[Array]:
        """Two new arrays that can be swapped."""
        first, arrays = self.array(rank, reuse=0), self.program.arrays
        first.written = True
        arrays.append(replace(first, name=NAMES[len(arrays)], twin=first))
        return arrays[-2:]

    def writable(self, array: Array) -> bool:
        return (array.element in FLOATS) == (self.element in FLOATS)

    def perturb(self, subscript: Subscript) -> Subscript:
        value = subscript.value
        return self.random.choice(
            [
                replace(subscript, value=value + 1),
                replace(subscript, value=value - 1),
                replace(subscript, value=value + self.random.randint(2, 17)),
                replace(subscript, value=value * 2),
                replace(subscript, value=value * -1),
                replace(
                    subscript, value=value + self.random.choice(self.counters or [ZERO])
                ),
                replace(subscript, value=self.random.choice([*self.counters, ZERO])),
                Subscript(value + self.random.choice([0, 200, 250]), modulus=256),
                Subscript(value, *self.random.choice([(2, 0), (1, 4), (1, 3)])),
                Subscript(value, last=self.size() - 1),
            ]
        )

    def at(self, array: Array, *wanted: Affine | Subscript) -> Element:
        subscripts = [s if isinstance(s, Subscript) else Subscript(s) for s in wanted]
        if self.odd(0.5):
            subscripts.reverse()
        for place, subscript in enumerate(subscripts):
            chosen = self.perturb(subscript) if self.odd() else subscript
            if self.wrapping and chosen.plain and self.chance(0.4):
                chosen = replace(chosen, wraps=self.random.choice(["u32", "u64"]))
                self.program.offsets.add("shift")
            value = chosen.value + (lowest(chosen.value, self.scope) * -1).join(ZERO)
            subscripts[place] = replace(chosen, value=value)
            last = chosen.last or highest(value, self.scope)
            extent = chosen.modulus or last + 1 + (MOST_SHIFT if chosen.wraps else 0)
            array.extents[place] = Affine.of(extent).join(array.extents[place])
        access = Element(array, subscripts, self.random.choice([0, 0, 0, 1, 2]))
        self.region.accesses.append(
            (access, [self.interval(s.value) for s in subscripts])
        )
        return access

    def assign(self, target: Element | Scalar, value: Value) -> None:
        assignment = Assignment(target, value)
        if isinstance(target, Element):
            target.array.written = True
            assignment.spread = target.array.points and self.chance(0.6)
        self.block.append(assignment)

    def swap(self, first: Array, second: Array) -> None:
        self.block.append(Swap(first, second))

    def leave(self, test: Test) -> None:
        with self.when(test):
            self.block.append(Exit(self.random.choice(["break", "return"])))

    def interrupt(self) -> None:
        """Opens a loop's body with an assumption or a way out."""
        counter, sizes = self.counters[-1], self.program.sizes
        kind = self.random.choice(["assume", "assume", "overflow", "index", "data"])
        # Where accesses are checked, a loop may run further than its region says.
        if kind == "assume" and sizes and not self.program.form.checked:
            size = Affine.of(self.random.choice(sizes))
            least = self.random.choice([self.size(), Affine.of(2), Affine.of(9)])
            self.region.assumed.append(size - least)
            self.block.append(Assumption(IndexTest(Subscript(size), ">=", least)))
        elif kind == "index":
            relation = self.random.choice(["==", ">"])
            self.leave(IndexTest(Subscript(counter), relation, self.size()))
        elif kind == "data":
            key = self.at(self.array(1, written=False), counter)
            self.leave(DataTest(0.98, key, self.element))
        else:
            self.program.offsets.add("base")
            self.leave(OverflowTest(counter))

    def scalar(self, value: Value) -> Scalar:
        scalar = Scalar(f"s{self.scalars}", self.element_type())
        self.scalars += 1
        self.block.append(Assignment(scalar, value, declares=True))
        return scalar

    @contextmanager
    def inside(
        self, block: list[Statement], scope: Scope | None = None
    ) -> Iterator[None]:
        saved = self.block, self.scope, self.region
        self.block, self.scope = block, scope or self.scope
        self.region = self.new_region()
        yield
        self.block, self.scope, self.region = saved

    @contextmanager
    def loop(
        self, start: Affine | int, stop: Affine, step: int = 1
    ) -> Iterator[Affine]:
        start = Affine.of(start)
        # A shift can be negative only where the counters start above zero.
        if self.wrapping or self.odd():
            start += self.random.choice([1, 2])
        if self.odd():
            stop += self.random.choice([-1, 1])
        if self.odd(2):
            step = self.random.choice([-1, -1, 1, 2, 3])
        span = Range("ijklqrtuvw"[len(self.scope)], start, stop)
        loop = Loop(span, step, inclusive=self.chance(0.5 if stop[""] == 1 else 0.02))
        self.region.indices += [
            self.interval(start),
            self.interval(stop - loop.inclusive),
        ]
        self.block.append(loop)
        with self.inside(loop.body, (*self.scope, span)):
            if self.odd(0.5):
                self.interrupt()
            yield Affine.of(span.counter)

    @contextmanager
    def exactly(self) -> Iterator[None]:
        """Perturbs nothing for a while."""
        saved = self.oddity, self.wrapping
        self.oddity, self.wrapping = 0, False
        yield
        self.oddity, self.wrapping = saved

    @contextmanager
    def when(self, test: Test, scope: Scope | None = None) -> Iterator[Branch]:
        if isinstance(test, IndexTest):
            self.region.indices += [
                self.interval(test.left.value),
                self.interval(test.right),
            ]
        branch = Branch(test)
        self.block.append(branch)
        with self.inside(branch.body, scope):
            yield branch

    @contextmanager
    def away_from_edge(self, place: int, *, low: bool) -> Iterator[None]:
        """Skips the first or last iteration of one enclosing loop, as a boundary test does."""
        span, counter = self.scope[place], self.counters[place]
        if low:
            test = IndexTest(Subscript(counter), ">", span.start)
            span = replace(span, start=span.start + 1)
        else:
            test = IndexTest(Subscript(counter + 1), "<", span.stop)
            span = replace(span, stop=span.stop - 1)
        with self.when(test, (*self.scope[:place], span, *self.scope[place + 1 :])):
            yield
