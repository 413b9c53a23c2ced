"""A loop program, apart from the language that it will be written in."""

from dataclasses import dataclass, field
from typing import Literal

from .affine import Affine, Range

FLOATS = ["f32", "f64"]
INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"]


def bits(element: str) -> int:
    return 64 if element == "usize" else int(element[1:])


def arithmetic(element: str) -> str:
    """The type that values for `element` are computed in. Integers wrap, so none overflows."""
    return element if element in FLOATS else "u64" if bits(element) == 64 else "u32"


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
    """(value / divisor) % modulus; a modulus of 256 is written as a cast to a byte."""

    value: Affine
    divisor: int = 1
    modulus: int = 0

    @property
    def plain(self) -> bool:
        return self.divisor == 1 and not self.modulus


@dataclass(eq=False)
class Element:
    array: Array
    subscripts: list[Subscript]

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


Value = Element | Scalar | Operation | Affine | float


@dataclass
class Assignment:
    target: Element | Scalar
    value: Value
    declares: bool = False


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
class Branch:
    test: IndexTest | DataTest
    body: list["Statement"] = field(default_factory=list)
    otherwise: list["Statement"] = field(default_factory=list)


@dataclass
class Loop:
    range: Range
    # -1 visits the same values backwards.
    step: int
    inclusive: bool
    body: list["Statement"] = field(default_factory=list)


Statement = Assignment | Branch | Loop
Interval = tuple[Affine, Affine]


@dataclass
class Region:
    """What one stretch of code needs of its inputs. All bounds are in terms of sizes."""

    # The most iterations of each loop around it.
    trips: list[Affine]
    # Index values that must fit the counters' type.
    indices: list[Interval] = field(default_factory=list)
    # Each access, with the interval of each subscript's affine part.
    accesses: list[tuple[Element, list[Interval]]] = field(default_factory=list)


@dataclass
class Program:
    number: int
    form: Form
    counter_type: str
    sizes: list[str] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)

    @property
    def size_type(self) -> str:
        return self.counter_type if bits(self.counter_type) >= 32 else "i32"

    @property
    def parameters(self) -> list[str]:
        return self.sizes + [array.pitch for array in self.arrays if array.pitch]

    def has_rows(self, array: Array) -> bool:
        return self.form.layout == "rows" and array.rank > 1
