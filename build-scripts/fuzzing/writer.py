"""What writing a program out has in common between the languages.

Program N becomes a kernel kN with natural parameters, and an entry point pN
that takes them from the driver's `Inputs`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import ClassVar

from .affine import Affine
from .model import (
    FLOATS,
    Assignment,
    Branch,
    DataTest,
    Element,
    IndexTest,
    Loop,
    Operation,
    Program,
    Scalar,
    Statement,
    Subscript,
    Value,
    arithmetic,
)


def indent(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


def block(opening: str, lines: list[str]) -> list[str]:
    return [opening + " {", *indent(lines), "}"]


def elements(value: Value) -> Iterator[Element]:
    if isinstance(value, Element):
        yield value
    elif isinstance(value, Operation):
        for operand in value.operands:
            yield from elements(operand)


def streams(loop: Loop) -> list[Element]:
    """The reads that every iteration makes and that move along a row, one element at a time."""
    counter = loop.range.counter
    reads = (
        e for s in loop.body if isinstance(s, Assignment) for e in elements(s.value)
    )
    return [
        read
        for read in reads
        if loop.step == 1
        and read.subscripts[-1].plain
        and [s.value[counter] for s in read.subscripts]
        == [0] * (read.array.rank - 1) + [1]
    ]


def first_of(stream: Element, loop: Loop) -> Element:
    *outer, last = stream.subscripts
    start = last.value.substitute(loop.range.counter, loop.range.start)
    return Element(stream.array, [*outer, replace(last, value=start)])


class Writer(ABC):
    # Format strings: for floats, and for integers.
    operations: ClassVar[dict[str, tuple[str, str]]]

    def __init__(self, random: Random, program: Program) -> None:
        self.random, self.program, self.form = random, program, program.form
        # Reads that a pointer or an iterator of the current loop stands for.
        self.walked: dict[Element, str] = {}

    @abstractmethod
    def source(self) -> str: ...

    @abstractmethod
    def affine(self, value: Affine) -> str: ...

    @abstractmethod
    def cast(self, text: str, to: str) -> str: ...

    @abstractmethod
    def literal(self, number: str, element: str) -> str: ...

    @abstractmethod
    def element(self, access: Element) -> str: ...

    @abstractmethod
    def declaration(self, scalar: Scalar) -> str: ...

    @abstractmethod
    def row_length(self, access: Element) -> str: ...

    @abstractmethod
    def loop(self, loop: Loop) -> list[str]: ...

    def subscript(self, subscript: Subscript) -> str:
        text = self.affine(subscript.value)
        if subscript.modulus == 256:
            return self.cast(self.cast(f"({text})", "u8"), self.program.size_type)
        if subscript.divisor > 1:
            text = f"({text}) / {subscript.divisor}"
        return f"({text}) % {subscript.modulus}" if subscript.modulus else text

    def indices(self, access: Element) -> list[str]:
        """One index for each pair of brackets that the array's layout has."""
        texts = [self.subscript(subscript) for subscript in access.subscripts]
        if self.form.layout == "typed" or self.by_class(access):
            return texts
        skipped = int(self.program.has_rows(access.array))
        flat, *rest = texts[skipped:]
        for text, pitch in zip(rest, access.array.pitches[skipped + 1 :], strict=True):
            flat = f"({flat}) * ({self.affine(pitch)}) + ({text})"
        return [*texts[:skipped], flat]

    def by_class(self, access: Element) -> bool:
        return self.form.name == "matrix" and access.array.rank == 2

    def length_bound(self, loop: Loop) -> str | None:
        """Now and then, where every access is checked, a loop runs to the end of a row."""
        if (
            not self.form.checked
            or self.form.name == "assert"
            or self.program.counter_type != "usize"
        ):
            return None
        for read in streams(loop):
            whole_row = read.array.rank == 1 + self.program.has_rows(read.array)
            if (
                whole_row
                and len(read.subscripts[-1].value.terms) == 1
                and self.random.random() < 0.2
            ):
                return self.row_length(read)
        return None

    def convert(self, text: str, source: str, to: str) -> str:
        return text if source == to else self.cast(text, to)

    def value(self, value: Value, kind: str) -> str:
        if isinstance(value, Element):
            return self.convert(
                self.walked.get(value) or self.element(value), value.element, kind
            )
        if isinstance(value, Scalar):
            return self.convert(value.name, value.element, kind)
        if isinstance(value, Affine):
            return self.cast(f"({self.affine(value)})", kind)
        if isinstance(value, Operation):
            operands = [self.value(operand, kind) for operand in value.operands]
            pattern = self.operations[value.name][kind not in FLOATS]
            return pattern.format(*operands, kind=kind, signed="i" + kind[1:])
        # An odd factor loses no bits of an integer.
        whole = int(value * 10) | 1 if value else 0
        return self.literal(f"{value:.3f}" if kind in FLOATS else str(whole), kind)

    def stored(self, statement: Assignment) -> str:
        element = statement.target.element
        kind = arithmetic(element)
        return self.convert(self.value(statement.value, kind), kind, element)

    def test(self, test: IndexTest | DataTest) -> str:
        if isinstance(test, IndexTest):
            return f"({self.subscript(test.left)}) {test.relation} {self.affine(test.right)}"
        kind = arithmetic(test.element)
        sides = (self.value(side, kind) for side in (test.left, test.right))
        return " < ".join(self.convert(side, kind, test.element) for side in sides)

    def statement(self, statement: Statement) -> list[str]:
        if isinstance(statement, Loop):
            return self.loop(statement)
        if isinstance(statement, Branch):
            lines = block(
                f"if ({self.test(statement.test)})", self.body(statement.body)
            )
            return lines + (
                block("else", self.body(statement.otherwise))
                if statement.otherwise
                else []
            )
        target = statement.target
        if isinstance(target, Element):
            left = self.element(target)
        else:
            left = self.declaration(target) if statement.declares else target.name
        return [f"{left} = {self.stored(statement)};"]

    def body(self, statements: list[Statement]) -> list[str]:
        return [line for statement in statements for line in self.statement(statement)]

    def walking_body(self, loop: Loop, stream: Element, name: str) -> list[str]:
        self.walked[stream] = name
        lines = self.body(loop.body)
        del self.walked[stream]
        return lines
