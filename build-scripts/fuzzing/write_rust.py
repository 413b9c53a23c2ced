"""Writes a program in Rust. The kernel is safe code; only its entry point is not."""

from dataclasses import dataclass, replace
from random import Random
from typing import ClassVar

from .affine import Affine, Range
from .model import (
    COMPLEX,
    Array,
    Assignment,
    Element,
    Loop,
    Operation,
    Program,
    Scalar,
    Subscript,
    Swap,
    arithmetic,
    walk,
)
from .writer import Writer, block, elements, first_of, streams


@dataclass
class View:
    """The row of a matrix, or the window on a vector, that a loop's iterator yields."""

    name: str
    span: Range

    def subscript(self, access: Element) -> Subscript | None:
        """Where the access lies in the view, if it does."""
        first, *rest = access.subscripts
        others = first.value - Affine.of(self.span.counter)
        if not first.plain or others[self.span.counter]:
            return None
        if not rest:
            return Subscript(others + self.span.start)
        return rest[0] if len(rest) == 1 and not others.terms else None


def writes(loop: Loop, array: Array) -> bool:
    return any(
        isinstance(node, Assignment)
        and isinstance(node.target, Element)
        and node.target.array is array
        for node in walk(loop)
    )


def accesses_to(array: Array, loop: Loop) -> list[Element]:
    return [access for access in elements(loop) if access.array is array]


class RustWriter(Writer):
    # f32::min may return either zero, so min() and max() are the prelude's.
    operations: ClassVar = {
        "add": ("({} + {})", "{}.wrapping_add({})"),
        "sub": ("({} - {})", "{}.wrapping_sub({})"),
        "mul": ("({} * {})", "{}.wrapping_mul({})"),
        "min": ("min({}, {})", "(({} as {signed}).min({} as {signed}) as {kind})"),
        "max": ("max({}, {})", "{}.max({})"),
        "div": ("({} / ({} + 2.0))", "({} / ({} | 1))"),
        "abs": ("{}.abs()", "({} ^ 85)"),
        "sqrt": ("{}.sqrt()", "({} >> 1)"),
        "tried": ("{}.recip()", "({} >> 2)"),
        "floor": ("{}.floor()", "({} & 4092)"),
        "exp": ("{}.exp()", "({} << 3)"),
        "log": ("{}.ln()", "({}.count_ones() as {kind})"),
        "sin": ("{}.sin()", "({} % 7)"),
        "pow": ("{}.powf({})", "{}.saturating_add({})"),
    }

    def __init__(self, random: Random, program: Program) -> None:
        super().__init__(random, program)
        self.views: dict[Array, View] = {}

    def affine(self, value: Affine) -> str:
        return value.text("" if any(value.terms) else self.program.counter_type)

    def cast(self, text: str, to: str) -> str:
        return f"({text} as {to})"

    def literal(self, number: str, element: str) -> str:
        return number + element

    def declaration(self, scalar: Scalar) -> str:
        return f"let mut {scalar.name}: {scalar.element}"

    def as_index(self, text: str) -> str:
        return text if self.program.counter_type == "usize" else f"({text}) as usize"

    def locate(self, access: Element) -> tuple[str, str]:
        """The slice that an access indexes last, and that index."""
        view = self.views.get(access.array)
        if view and (subscript := view.subscript(access)):
            return view.name, self.as_index(self.subscript(subscript))
        *outer, last = map(self.as_index, self.indices(access))
        if self.program.by_class(access.array):
            return access.array.name, f"({outer[0]}, {last})"
        return access.array.name + "".join(f"[{i}]" for i in outer), last

    def cell(self, access: Element) -> str:
        return "{}[{}]".format(*self.locate(access))

    def row_length(self, access: Element) -> str:
        return self.locate(access)[0] + ".len()"

    def is_empty(self, access: Element) -> str:
        return self.locate(access)[0] + ".is_empty()"

    def assume(self, test: str) -> str:
        return f"assert!({test});"

    def swap(self, swap: Swap) -> list[str]:
        """Swaps the references, or now and then the containers."""
        first, second = swap.first.name, swap.second.name
        sized = not self.container(swap.first, "")[1].endswith("slice()")
        borrow = "&mut *" if sized and self.random.random() < 0.3 else "&mut "
        return [f"std::mem::swap({borrow}{first}, {borrow}{second});"]

    def clamp(self, text: str, margin: int, last: str) -> str:
        if self.program.counter_type[0] == "u":
            return f"({text}).saturating_sub({margin}).min({last})"
        return f"({text} - {margin}).max(0).min({last})"

    def values(self, loop: Loop) -> str:
        """An iterator over the values of the counter."""
        span = loop.range
        stop = self.affine(span.stop)
        if loop.inclusive:
            stop = f"={self.affine(span.stop - 1)}"
        steps = {1: "", -1: ".rev()"}.get(loop.step, f".step_by({loop.step})")
        return f"({self.affine(span.start)}..{self.length_bound(loop) or stop}){steps}"

    def paired(self, loop: Loop, name: str, items: str) -> str:
        """The header of a loop that yields its counter together with `items`."""
        span = loop.range
        natural = self.program.counter_type == "usize" and not span.start.terms
        if natural and self.random.random() < 0.5:
            pairs = f"{items}.enumerate().take({self.affine(span.stop)})"
        else:
            pairs = f"{self.values(loop)}.zip({items})"
        return f"for ({span.counter}, {name}) in {pairs}"

    def can_borrow(self, array: Array, loop: Loop) -> bool:
        swaps = [node for node in walk(loop) if isinstance(node, Swap)]
        swapped = any(array in (swap.first, swap.second) for swap in swaps)
        return loop.step == 1 and not swapped and not self.program.by_class(array)

    def pieces(self, array: Array, loop: Loop) -> str:
        """An iterator over the rows of a matrix, or the windows on a vector."""
        span, mutable = loop.range, "_mut" if writes(loop, array) else ""
        if array.rank == 1:
            width = array.extents[0] - (span.stop - span.start) + 1
            return f"{array.name}.windows({self.as_index(self.affine(width))})"
        method = f"iter{mutable}()"
        if self.form.layout == "flat":
            pitch = self.as_index(self.affine(array.pitches[1]))
            method = f"chunks{self.random.choice(['', '_exact'])}{mutable}({pitch})"
        skip = f".skip({self.as_index(self.affine(span.start))})"
        return f"{array.name}.{method}{skip if span.start.terms else ''}"

    def over_views(self, loop: Loop) -> list[str] | None:
        view = View(f"view_{loop.range.counter}", loop.range)

        def suits(array: Array) -> bool:
            inside = [view.subscript(access) for access in accesses_to(array, loop)]
            if writes(loop, array):
                return array.rank == 2 and all(inside)
            # A window that no access moves about in is just an element.
            return any(s and (array.rank == 2 or s.value.terms) for s in inside)

        candidates = [
            array
            for array in self.program.arrays
            if array not in self.views and self.can_borrow(array, loop) and suits(array)
        ]
        if not candidates:
            return None
        array = self.random.choice(candidates)
        header = self.paired(loop, view.name, self.pieces(array, loop))
        self.views[array] = view
        lines = self.body(loop.body)
        del self.views[array]
        return block(header, lines)

    def over_cells(self, loop: Loop) -> list[str] | None:
        candidates = [
            stream
            for stream in streams(loop)
            if self.can_borrow(stream.array, loop)
            and (
                not writes(loop, stream.array)
                or set(accesses_to(stream.array, loop)) == {stream}
            )
        ]
        if not candidates:
            return None
        stream, name = self.random.choice(candidates), f"walk_{loop.range.counter}"
        row, start = self.locate(first_of(stream, loop))
        if writes(loop, stream.array):
            items = f"{row}.iter_mut().skip({start})"
        elif self.random.random() < 0.5:
            items = f"{row}.get({start}..).unwrap_or(&[]).iter()"
        else:
            items = f"{row}[{start}..].iter()"
        header = self.paired(loop, name, items)
        return block(header, self.walking_body(loop, stream, f"(*{name})"))

    def with_closure(self, loop: Loop) -> list[str] | None:
        only, *others = loop.body
        if others or not isinstance(only, Assignment) or only.declares:
            return None
        i, values, total = loop.range.counter, self.values(loop), only.target
        if isinstance(total, Element):
            return block(f"{values}.for_each(|{i}|", self.assignment(only), "});")
        kind = arithmetic(total.element)
        match only.value:
            case Operation("add", (left, term)) if (
                left == total and kind not in COMPLEX and self.random.random() < 0.6
            ):
                terms = f"{values}.map(|{i}| {self.value(term, kind)})"
                summed = Scalar(f"{terms}.sum::<{kind}>()", kind)
                value = Operation("add", (total, summed))
                return self.assignment(replace(only, value=value))
        step = f"|{total.name}, {i}| {self.stored(only)}"
        return [f"{total.name} = {values}.fold({total.name}, {step});"]

    def loop(self, loop: Loop) -> list[str]:
        for style, chance in [
            (self.over_views, 0.2),
            (self.over_cells, 0.25),
            (self.with_closure, 0.4),
        ]:
            if self.random.random() < chance and (lines := style(loop)):
                return lines
        header = f"for {loop.range.counter} in {self.values(loop)}"
        return block(header, self.body(loop.body))

    def container(self, array: Array, given: str) -> tuple[str, str]:
        """The type that holds an array, and a raw pointer to one."""
        element = array.cell
        if self.form.layout == "typed":
            for extent in reversed(array.extents):
                element = f"[{element}; {extent.text()}]"
            return element, f"{given}.data.cast()"
        if self.program.has_rows(array):
            return f"Vec<Vec<{element}>>", f"{given}.nested()"
        if self.program.by_class(array):
            pitch = self.program.parameters.index(str(array.pitch))
            return f"Matrix<{element}>", f"{given}.matrix(inputs.sizes[{pitch}])"
        if self.form.name == "vector":
            return f"Vec<{element}>", f"{given}.vector()"
        return f"[{element}]", f"{given}.slice()"

    def source(self) -> str:
        program, number = self.program, self.program.number
        parameters = [f"{name}: {program.type_of(name)}" for name in program.parameters]
        arguments = [f"inputs.sizes[{place}] as _" for place in range(len(parameters))]
        for place, array in enumerate(program.arrays):
            kind, pointer = self.container(array, f"inputs.arrays[{place}]")
            borrow = "&mut " if array.written else "&"
            parameters.append(f"{array.name}: {borrow}{kind}")
            arguments.append(f"{borrow}*{{ let at: *mut {kind} = {pointer}; at }}")
        call = f"guard(inputs, |inputs| k{number}({', '.join(arguments)}))"
        lines = ["#[no_mangle] #[inline(never)]"]
        pairs = [(a.twin.name, a.name) for a in program.arrays if a.twin]
        body = [f"let (mut {a}, mut {b}) = ({a}, {b});" for a, b in pairs]
        body += self.body(program.body)
        lines += block(f"pub fn k{number}({', '.join(parameters)})", body)
        lines += block(
            f'#[no_mangle] unsafe extern "C" fn p{number}(inputs: &mut Inputs)', [call]
        )
        return "\n".join(lines) + "\n"
