"""Writes a program in Rust. The kernel is safe code; only its entry point is not."""

from typing import ClassVar

from .affine import Affine
from .model import Array, Assignment, Element, Loop, Scalar
from .writer import Writer, block, first_of, streams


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
    }

    def affine(self, value: Affine) -> str:
        return value.text("" if any(value.terms) else self.program.counter_type)

    def cast(self, text: str, to: str) -> str:
        return f"({text} as {to})"

    def literal(self, number: str, element: str) -> str:
        return number + element

    def declaration(self, scalar: Scalar) -> str:
        return f"let mut {scalar.name}: {scalar.element}"

    def indices(self, access: Element) -> list[str]:
        kind = self.program.counter_type
        return [
            i if kind == "usize" else f"({i}) as usize" for i in super().indices(access)
        ]

    def element(self, access: Element) -> str:
        if self.by_class(access):
            return f"{access.array.name}[({', '.join(self.indices(access))})]"
        return f"{self.row(access)}[{self.indices(access)[-1]}]"

    def row(self, access: Element) -> str:
        return access.array.name + "".join(f"[{i}]" for i in self.indices(access)[:-1])

    def row_length(self, access: Element) -> str:
        return self.row(access) + ".len()"

    def loop(self, loop: Loop) -> list[str]:
        i, span = loop.range.counter, loop.range
        length = self.length_bound(loop)
        stop = (
            f"={self.affine(span.stop - 1)}"
            if loop.inclusive
            else self.affine(span.stop)
        )
        values = f"({self.affine(span.start)}..{length or stop})"
        values += {1: "", -1: ".rev()"}.get(loop.step, f".step_by({loop.step})")
        style = self.random.random()
        candidates = [
            s for s in streams(loop) if not s.array.written and not self.by_class(s)
        ]
        if candidates and style < 0.25:
            stream = self.random.choice(candidates)
            start = self.indices(first_of(stream, loop))[-1]
            rest = f"{self.row(stream)}.get({start}..).unwrap_or(&[])"
            header = f"for ({i}, &walk_{i}) in {values}.zip({rest})"
            return block(header, self.walking_body(loop, stream, f"walk_{i}"))
        only, *others = loop.body
        if style > 0.7 and not others and isinstance(only, Assignment):
            if isinstance(only.target, Scalar) and not only.declares:
                total = only.target.name
                return [
                    f"{total} = {values}.fold({total}, |{total}, {i}| {self.stored(only)});"
                ]
            return [f"{values}.for_each(|{i}| {{ {self.statement(only)[0]} }});"]
        return block(f"for {i} in {values}", self.body(loop.body))

    def container(self, array: Array, given: str) -> tuple[str, str]:
        """The type that holds an array, and a raw pointer to one."""
        element = array.element
        if self.form.layout == "typed":
            for extent in reversed(array.extents):
                element = f"[{element}; {extent.text()}]"
            return element, f"{given}.data.cast()"
        if self.program.has_rows(array):
            return f"Vec<Vec<{element}>>", f"{given}.nested()"
        if self.form.name == "matrix" and array.rank == 2:
            pitch = self.program.parameters.index(str(array.pitch))
            return f"Matrix<{element}>", f"{given}.matrix(inputs.sizes[{pitch}])"
        if self.form.name == "vector":
            return f"Vec<{element}>", f"{given}.vector()"
        return f"[{element}]", f"{given}.slice()"

    def source(self) -> str:
        program, number = self.program, self.program.number
        parameters = [f"{name}: {program.size_type}" for name in program.parameters]
        arguments = [f"inputs.sizes[{place}] as _" for place in range(len(parameters))]
        for place, array in enumerate(program.arrays):
            kind, pointer = self.container(array, f"inputs.arrays[{place}]")
            borrow = "&mut " if array.written else "&"
            parameters.append(f"{array.name}: {borrow}{kind}")
            arguments.append(f"{borrow}*{{ let at: *mut {kind} = {pointer}; at }}")
        call = f"guard(inputs, |inputs| k{number}({', '.join(arguments)}))"
        lines = ["#[no_mangle] #[inline(never)]"]
        lines += block(
            f"pub fn k{number}({', '.join(parameters)})", self.body(program.body)
        )
        lines += block(
            f'#[no_mangle] unsafe extern "C" fn p{number}(inputs: &mut Inputs)', [call]
        )
        return "\n".join(lines) + "\n"
