"""Writes a program in C or C++."""

from typing import ClassVar

from .affine import Affine
from .model import Array, Element, Loop, Scalar, Swap
from .writer import Writer, block, first_of, streams


def qualified(array: Array) -> str:
    return ("" if array.written else "const ") + array.cell


class CWriter(Writer):
    operations: ClassVar = {
        "add": ("({} + {})",) * 2,
        "sub": ("({} - {})",) * 2,
        "mul": ("({} * {})",) * 2,
        "min": ("min_{kind}({}, {})", "({kind})min_{signed}({}, {})"),
        "max": ("max_{kind}({}, {})",) * 2,
        "div": ("({} / ({} + 2))", "({} / ({} | 1))"),
        "abs": ("abs_{kind}({})", "({} ^ 85)"),
        "sqrt": ("sqrt_{kind}({})", "({} >> 1)"),
        "tried": ("tried_{kind}({})", "({} >> 2)"),
        "floor": ("floor_{kind}({})", "({} & 4092)"),
        "exp": ("exp_{kind}({})", "({} << 3)"),
        "log": ("log_{kind}({})", "({kind})__builtin_popcountl({})"),
        "sin": ("sin_{kind}({})", "({} % 7)"),
        "pow": ("pow_{kind}({}, {})", "({} & {})"),
    }

    def variable(self, name: str) -> str:
        """How the kernel spells one of its parameters."""
        return {"struct": f"s->{name}", "global": f"{name}_{self.program.number}"}.get(
            self.form.name, name
        )

    def affine(self, value: Affine) -> str:
        sizes = self.program.parameters
        return Affine(
            {self.variable(n) if n in sizes else n: f for n, f in value.terms.items()}
        ).text()

    def cast(self, text: str, to: str) -> str:
        return f"({to}){text}"

    def literal(self, number: str, element: str) -> str:
        return number + {"f32": "f", "f64": "", "u32": "u", "u64": "ul"}[element]

    def declaration(self, scalar: Scalar) -> str:
        return f"{scalar.element} {scalar.name}"

    def cell(self, access: Element) -> str:
        name, indices = self.variable(access.array.name), self.indices(access)
        if self.program.by_class(access.array):
            return f"{name}({', '.join(indices)})"
        if self.form.name == "assert":
            return f"{name}[checked({indices[0]}, {name}_length)]"
        return name + self.brackets(indices)

    def brackets(self, indices: list[str]) -> str:
        pattern = ".at({})" if self.form.name in ("at", "nested-at") else "[{}]"
        return "".join(map(pattern.format, indices))

    def row(self, access: Element) -> str:
        name = self.variable(access.array.name)
        return name + self.brackets(self.indices(access)[:-1])

    def row_length(self, access: Element) -> str:
        return self.row(access) + ".size()"

    def is_empty(self, access: Element) -> str:
        return "!" + self.row(access)

    def assume(self, test: str) -> str:
        return f"__builtin_assume({test});"

    def swap(self, swap: Swap) -> list[str]:
        first, second = self.variable(swap.first.name), self.variable(swap.second.name)
        suffixes = ["", "_length"] if self.form.checked else [""]
        return [f"SWAP({first}{suffix}, {second}{suffix});" for suffix in suffixes]

    def clamp(self, text: str, margin: int, last: str) -> str:
        kind = self.program.size_type
        return f"min_{kind}(max_{kind}({text}, {margin}) - {margin}, {last})"

    def loop(self, loop: Loop) -> list[str]:
        i, kind = loop.range.counter, self.program.counter_type
        start, stop = self.affine(loop.range.start), self.affine(loop.range.stop)
        last = self.affine(loop.range.stop - 1)
        if loop.step < 0:
            signed = kind[0] == "i"
            header = (
                f"{last}; {i} >= {start}; {i}--"
                if signed
                else f"{stop}; {i}-- > {start};"
            )
            return block(f"for ({kind} {i} = {header})", self.body(loop.body))
        length = self.length_bound(loop)
        test = f"<= {last}" if loop.inclusive and not length else f"< {length or stop}"
        header = f"for ({kind} {i} = {start}; {i} {test}; {i} += {loop.step}"
        candidates = [] if self.form.checked else streams(loop)
        if not candidates or self.random.random() > 0.15:
            return block(header + ")", self.body(loop.body))
        stream, walker = self.random.choice(candidates), f"walk_{i}"
        first = f"{qualified(stream.array)} *{walker} = &{self.cell(first_of(stream, loop))};"
        walk = block(
            f"{header}, {walker}++)", self.walking_body(loop, stream, f"(*{walker})")
        )
        return block(f"if ({start} < {stop})", [first, *walk])

    def parameter(self, array: Array, given: str) -> list[tuple[str, str, str]]:
        """The name, the declaration and the argument of each parameter that passes an array."""
        name, element = array.name, qualified(array)
        if self.program.has_rows(array):
            return [(name, f"{element} **{{}}", f"({element} **){given}.rows")]
        if self.form.layout == "typed":
            extents = "".join(f"[{extent.text()}]" for extent in array.extents[1:])
            return [(name, f"{element} {{}}[]{extents}", f"{given}.data")]
        qualifier = "restrict " if self.form.exclusive else ""
        length = (
            [(f"{name}_length", "usize {}", f"{given}.length")]
            if self.form.checked
            else []
        )
        return [(name, f"{element} *{qualifier}{{}}", f"{given}.data"), *length]

    def source(self) -> str:
        program, number = self.program, self.program.number
        parameters = [
            (name, program.type_of(name) + " {}", f"in->sizes[{place}]")
            for place, name in enumerate(program.parameters)
        ]
        for place, array in enumerate(program.arrays):
            parameters += self.parameter(array, f"in->arrays[{place}]")
        declared = [pattern.format(name) for name, pattern, _ in parameters]
        arguments = ", ".join(argument for *_, argument in parameters)
        lines, signature, call = [], ", ".join(declared), [f"k{number}({arguments});"]
        if self.form.name == "struct":
            lines = [f"struct S{number} {{ {'; '.join(declared)}; }};"]
            signature = f"struct S{number} *s"
            call = [f"k{number}(&(struct S{number}){{{arguments}}});"]
        elif self.form.name == "global":
            lines = [
                pattern.format(self.variable(name)) + ";"
                for name, pattern, _ in parameters
            ]
            signature = "void"
            call = [
                f"{self.variable(name)} = {argument};"
                for name, _, argument in parameters
            ]
            call.append(f"k{number}();")
        lines += block(f"KERNEL void k{number}({signature})", self.body(program.body))
        lines += block(f"ENTRY void p{number}(struct Inputs *in)", call)
        return "\n".join(lines) + "\n"


class CppWriter(CWriter):
    def is_empty(self, access: Element) -> str:
        return self.row(access) + ".empty()"

    def swap(self, swap: Swap) -> list[str]:
        return [f"std::swap({swap.first.name}, {swap.second.name});"]

    def container(self, array: Array, given: str) -> tuple[str, str]:
        """The type that holds an array, and an untyped pointer to one."""
        kind, source = array.cell, f"{given}, sizeof({array.cell})"
        if self.form.layout == "typed":
            for extent in reversed(array.extents):
                kind = f"std::array<{kind}, {extent.text()}>"
            return kind, f"{given}.data"
        if self.program.has_rows(array):
            return f"std::vector<std::vector<{kind}>>", f"nested({source})"
        if self.program.by_class(array):
            pitch = self.program.parameters.index(str(array.pitch))
            return f"Matrix<{kind}>", f"matrix({source}, in->sizes[{pitch}])"
        if self.form.name == "valarray":
            return f"std::valarray<{kind}>", f"valarray({given})"
        return f"std::vector<{kind}>", f"vector({source})"

    def parameter(self, array: Array, given: str) -> list[tuple[str, str, str]]:
        if self.form.name == "span":
            span = f"std::span<{qualified(array)}>"
            argument = f"{span}(({array.cell} *){given}.data, {given}.length)"
            return [(array.name, span + " {}", argument)]
        kind, pointer = self.container(array, given)
        const = "" if array.written else "const "
        return [(array.name, f"{const}{kind} &{{}}", f"*({kind} *){pointer}")]
