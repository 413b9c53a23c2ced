"""A loop program, apart from the language that it will be written in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from .affine import Affine, Range

FLOATS = ["f32", "f64"]
INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"]
# Each complex type, and the type of its parts.
COMPLEX = {"c32": "f32", "c64": "f64"}
# The run-time shift of a wrapping subscript is no further from zero than this.
MOST_SHIFT = 2


def bits(element: str) -> int:
    return 64 if element == "usize" else int(element[1:])


def arithmetic(element: str) -> str:
    """The type that values for `element` are computed in. Integers wrap, so none overflows."""
    if element not in INTEGERS:
        return element
    return "u64" if bits(element) == 64 else "u32"


@dataclass(frozen=True)
class Form:
    """A way of holding arrays and sizes."""

    language: str
    name: str
    # "flat" multiplies out the subscripts; "rows" looks the first one up in a
    # table; "typed" leaves them to a multi-dimensional type.
    layout: Literal["flat", "rows", "typed"] = "flat"
    # Raw pointers have no length, and may point outside of what is touched.
    raw: bool = False
    # An access out of bounds ends the program in a defined way.
    checked: bool = False
    # Nothing that is written may overlap anything else.
    exclusive: bool = False


FORMS = [
    Form("c", "pointer", raw=True),
    Form("c", "restrict", raw=True, exclusive=True),
    Form("c", "struct", raw=True),
    Form("c", "global", raw=True),
    Form("c", "vla", "typed", raw=True),
    Form("c", "rows", "rows", raw=True),
    Form("c", "assert", checked=True),
    Form("cpp", "vector"),
    Form("cpp", "span"),
    Form("cpp", "valarray"),
    Form("cpp", "matrix"),
    Form("cpp", "array", "typed"),
    Form("cpp", "nested", "rows"),
    Form("cpp", "at", checked=True),
    Form("cpp", "nested-at", "rows", checked=True),
    Form("rust", "slice", checked=True, exclusive=True),
    Form("rust", "vector", checked=True, exclusive=True),
    Form("rust", "matrix", checked=True, exclusive=True),
    Form("rust", "nested", "rows", checked=True, exclusive=True),
    Form("rust", "array", "typed", exclusive=True),
]


@dataclass(eq=False)
class Array:
    name: str
    element: str
    extents: list[Affine]
    written: bool = False
    # The size that stands for the last extent in address arithmetic, if any.
    pitch: str | None = None
    # Each cell is a struct of three elements: x, y and z.
    points: bool = False
    # Its table of rows may end early, at an empty row.
    sentinel: bool = False
    # The earlier array that this one is swapped with, whose shape it shares.
    twin: "Array | None" = None

    @property
    def cell(self) -> str:
        return self.element + "x3" * self.points

    @property
    def rank(self) -> int:
        return len(self.extents)

    @property
    def pitches(self) -> list[Affine]:
        """The extents, as the program multiplies by them."""
        return (
            [*self.extents[:-1], Affine.of(self.pitch)] if self.pitch else self.extents
        )


@dataclass(frozen=True)
class Subscript:
    """An affine value, perhaps bent in one of three ways."""

    value: Affine
    # (value / divisor) % modulus; a modulus of 256 is written as a cast to a byte.
    divisor: int = 1
    modulus: int = 0
    # value - margin, but no less than 0 and no more than `last`.
    margin: int = 0
    last: Affine | None = None
    # value + the parameter "shift", added in this unsigned type.
    wraps: str | None = None

    @property
    def plain(self) -> bool:
        return self == Subscript(self.value)


@dataclass(eq=False)
class Element:
    array: Array
    subscripts: list[Subscript]
    # Which of x, y and z, if the array holds points.
    member: int = 0

    @property
    def element(self) -> str:
        return self.array.element


@dataclass(frozen=True)
class Scalar:
    name: str
    element: str


@dataclass(frozen=True)
class Operation:
    name: str
    operands: tuple["Value", ...]


@dataclass(frozen=True)
class Ticket:
    """The next value of a volatile or atomic counter, which records the order of evaluation."""

    kind: str


Value = Element | Scalar | Operation | Ticket | Affine | float


@dataclass
class Assignment:
    target: Element | Scalar
    value: Value
    declares: bool = False
    # It is made for each member of a point in turn.
    spread: bool = False


@dataclass
class IndexTest:
    left: Subscript
    relation: str
    right: Affine


@dataclass
class DataTest:
    """left < right"""

    left: Value
    right: Value
    element: str


@dataclass
class OverflowTest:
    """value + the parameter "base" overflows a signed 64-bit integer."""

    value: Affine


@dataclass
class EmptyTest:
    """The row of this element is empty, or null."""

    access: Element


Test = IndexTest | DataTest | OverflowTest | EmptyTest


@dataclass
class Exit:
    keyword: str


@dataclass
class Assumption:
    test: IndexTest


@dataclass
class Swap:
    first: Array
    second: Array


@dataclass
class Branch:
    test: Test
    body: list["Statement"] = field(default_factory=list)
    otherwise: list["Statement"] = field(default_factory=list)


@dataclass
class Loop:
    range: Range
    # -1 visits the same values backwards.
    step: int
    inclusive: bool
    body: list["Statement"] = field(default_factory=list)


Statement = Assignment | Exit | Assumption | Swap | Branch | Loop
Interval = tuple[Affine, Affine]


def walk(*nodes: Statement | Test | Value) -> Iterator[Statement | Test | Value]:
    """The nodes, and all that they contain."""
    for node in nodes:
        yield node
        match node:
            case Loop():
                yield from walk(*node.body)
            case Branch():
                yield from walk(node.test, *node.body, *node.otherwise)
            case Assignment():
                yield from walk(node.target, node.value)
            case DataTest():
                yield from walk(node.left, node.right)
            case EmptyTest():
                yield node.access
            case Operation():
                yield from walk(*node.operands)


@dataclass
class Region:
    """What one stretch of code needs of its inputs. All bounds are in terms of sizes."""

    # The most iterations of each loop around it.
    trips: list[Affine]
    # Index values that must fit the counters' type.
    indices: list[Interval] = field(default_factory=list)
    # Each access, with the interval of each subscript's affine part.
    accesses: list[tuple[Element, list[Interval]]] = field(default_factory=list)
    # Values that the program assumes not to be negative.
    assumed: list[Affine] = field(default_factory=list)


@dataclass
class Program:
    number: int
    form: Form
    counter_type: str
    sizes: list[str] = field(default_factory=list)
    # Those of the signed 64-bit parameters "shift" and "base" that it uses.
    offsets: set[str] = field(default_factory=set)
    arrays: list[Array] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)

    @property
    def size_type(self) -> str:
        return self.counter_type if bits(self.counter_type) >= 32 else "i32"

    @property
    def parameters(self) -> list[str]:
        pitches = [a.pitch for a in self.arrays if a.pitch and not a.twin]
        return self.sizes + pitches + sorted(self.offsets)

    def type_of(self, parameter: str) -> str:
        return "i64" if parameter in self.offsets else self.size_type

    def has_rows(self, array: Array) -> bool:
        return self.form.layout == "rows" and array.rank > 1

    def by_class(self, array: Array) -> bool:
        return self.form.name == "matrix" and array.rank == 2
