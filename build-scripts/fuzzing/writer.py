"""What writing a program out has in common between the languages.

Program N becomes a kernel kN with natural parameters, and an entry point pN
that takes them from the driver's `Inputs`.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from random import Random
from typing import ClassVar

from .affine import Affine
from .model import (
    COMPLEX,
    FLOATS,
    INTEGERS,
    Assignment,
    Assumption,
    Branch,
    Element,
    EmptyTest,
    Exit,
    IndexTest,
    Loop,
    Operation,
    OverflowTest,
    Program,
    Scalar,
    Statement,
    Subscript,
    Swap,
    Test,
    Ticket,
    Value,
    arithmetic,
    walk,
)


def indent(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


def block(opening: str, lines: list[str], closing: str = "}") -> list[str]:
    return [opening + " {", *indent(lines), closing]


def elements(*statements: Statement) -> list[Element]:
    return [node for node in walk(*statements) if isinstance(node, Element)]


def streams(loop: Loop) -> list[Element]:
    """The accesses that every iteration makes and that move along a row, one cell at a time."""
    counter = loop.range.counter
    return [
        access
        for access in elements(*(s for s in loop.body if isinstance(s, Assignment)))
        if loop.step == 1
        and access.subscripts[-1].plain
        and [s.value[counter] for s in access.subscripts]
        == [0] * (access.array.rank - 1) + [1]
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
        # Accesses that a pointer or an iterator of the current loop stands for.
        self.walked: dict[Element, str] = {}
        # How far a spread assignment has moved on through x, y and z.
        self.turn = 0

    @abstractmethod
    def source(self) -> str: ...

    @abstractmethod
    def affine(self, value: Affine) -> str: ...

    @abstractmethod
    def cast(self, text: str, to: str) -> str: ...

    @abstractmethod
    def literal(self, number: str, element: str) -> str: ...

    @abstractmethod
    def cell(self, access: Element) -> str: ...

    @abstractmethod
    def declaration(self, scalar: Scalar) -> str: ...

    @abstractmethod
    def row_length(self, access: Element) -> str: ...

    @abstractmethod
    def is_empty(self, access: Element) -> str: ...

    @abstractmethod
    def assume(self, test: str) -> str: ...

    @abstractmethod
    def swap(self, swap: Swap) -> list[str]: ...

    @abstractmethod
    def clamp(self, text: str, margin: int, last: str) -> str: ...

    @abstractmethod
    def loop(self, loop: Loop) -> list[str]: ...

    def subscript(self, subscript: Subscript) -> str:
        text = self.affine(subscript.value)
        if subscript.last:
            return self.clamp(text, subscript.margin, self.affine(subscript.last))
        if kind := subscript.wraps:
            total = Operation("add", (subscript.value, Affine.of("shift")))
            return self.cast(self.value(total, kind), self.program.size_type)
        if subscript.modulus == 256:
            return self.cast(self.cast(f"({text})", "u8"), self.program.size_type)
        if subscript.divisor > 1:
            text = f"({text}) / {subscript.divisor}"
        return f"({text}) % {subscript.modulus}" if subscript.modulus else text

    def indices(self, access: Element) -> list[str]:
        """One index for each pair of brackets that the array's layout has."""
        texts = [self.subscript(subscript) for subscript in access.subscripts]
        if self.form.layout == "typed" or self.program.by_class(access.array):
            return texts
        skipped = int(self.program.has_rows(access.array))
        flat, *rest = texts[skipped:]
        for text, pitch in zip(rest, access.array.pitches[skipped + 1 :], strict=True):
            flat = f"({flat}) * ({self.affine(pitch)}) + ({text})"
        return [*texts[:skipped], flat]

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

    def element(self, access: Element) -> str:
        cell = self.walked.get(access) or self.cell(access)
        member = "xyz"[(access.member + self.turn) % 3]
        return f"{cell}.{member}" if access.array.points else cell

    def convert(self, text: str, source: str, to: str) -> str:
        if source == to:
            return text
        if to in COMPLEX:
            return f"make_{to}({self.convert(text, source, COMPLEX[to])})"
        return self.cast(text, to)

    def operation(self, operation: Operation, kind: str) -> str:
        name = operation.name
        operands = [self.value(operand, kind) for operand in operation.operands]
        if kind in COMPLEX and name not in ("add", "sub", "mul"):
            if len(operands) == 1:
                return f"conj({operands[0]})"
            name = "add"
        pattern = self.operations[name][kind in INTEGERS]
        return pattern.format(*operands, kind=kind, signed="i" + kind[1:])

    def value(self, value: Value, kind: str) -> str:
        if isinstance(value, Element):
            return self.convert(self.element(value), value.element, kind)
        if isinstance(value, Scalar):
            return self.convert(value.name, value.element, kind)
        if isinstance(value, Affine):
            return self.convert(f"({self.affine(value)})", "index", kind)
        if isinstance(value, Ticket):
            return self.convert(f"{value.kind}_ticket()", "u32", kind)
        if isinstance(value, Operation):
            return self.operation(value, kind)
        if kind in COMPLEX:
            return self.convert(self.value(value, COMPLEX[kind]), COMPLEX[kind], kind)
        # An odd factor loses no bits of an integer.
        whole = int(value * 10) | 1 if value else 0
        return self.literal(f"{value:.3f}" if kind in FLOATS else str(whole), kind)

    def stored(self, statement: Assignment) -> str:
        element = statement.target.element
        kind = arithmetic(element)
        return self.convert(self.value(statement.value, kind), kind, element)

    def test(self, test: Test) -> str:
        if isinstance(test, IndexTest):
            return f"({self.subscript(test.left)}) {test.relation} {self.affine(test.right)}"
        if isinstance(test, OverflowTest):
            base = self.affine(Affine.of("base"))
            return f"overflows({self.value(test.value, 'i64')}, {base})"
        if isinstance(test, EmptyTest):
            return self.is_empty(test.access)
        kind = arithmetic(test.element)
        sides = [self.value(side, kind) for side in (test.left, test.right)]
        if kind in COMPLEX:
            return " < ".join(f"real({side})" for side in sides)
        return " < ".join(self.convert(side, kind, test.element) for side in sides)

    def assignment(self, statement: Assignment) -> list[str]:
        target = statement.target
        if isinstance(target, Scalar):
            left = self.declaration(target) if statement.declares else target.name
            return [f"{left} = {self.stored(statement)};"]
        lines = []
        for turn in range(3 if statement.spread else 1):
            self.turn = turn
            lines.append(f"{self.element(target)} = {self.stored(statement)};")
        self.turn = 0
        return lines

    def statement(self, statement: Statement) -> list[str]:
        match statement:
            case Loop():
                return self.loop(statement)
            case Branch(test, body, otherwise):
                lines = block(f"if ({self.test(test)})", self.body(body))
                return lines + (
                    block("else", self.body(otherwise)) if otherwise else []
                )
            case Exit(keyword):
                return [keyword + ";"]
            case Assumption(test):
                return [self.assume(self.test(test))]
            case Swap():
                return self.swap(statement)
            case Assignment():
                return self.assignment(statement)

    def body(self, statements: list[Statement]) -> list[str]:
        return [line for statement in statements for line in self.statement(statement)]

    def walking_body(self, loop: Loop, stream: Element, name: str) -> list[str]:
        self.walked[stream] = name
        lines = self.body(loop.body)
        del self.walked[stream]
        return lines
