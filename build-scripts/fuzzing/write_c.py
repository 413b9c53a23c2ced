"""Writes a program in C or C++."""

from typing import ClassVar

from .affine import Affine
from .model import Array, Element, Loop, Scalar
from .writer import Writer, block, first_of, streams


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

    def element(self, access: Element) -> str:
        name, indices = self.variable(access.array.name), self.indices(access)
        if self.by_class(access):
            return f"{name}({', '.join(indices)})"
        if self.form.name == "assert":
            return f"{name}[checked({indices[0]}, {name}_length)]"
        return name + "".join(
            (".at({})" if self.form.checked else "[{}]").format(i) for i in indices
        )

    def row_length(self, access: Element) -> str:
        return (
            access.array.name
            + "".join(f".at({i})" for i in self.indices(access)[:-1])
            + ".size()"
        )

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
        first = f"const {stream.element} *{walker} = &{self.element(first_of(stream, loop))};"
        walk = block(
            f"{header}, {walker}++)", self.walking_body(loop, stream, f"(*{walker})")
        )
        return block(f"if ({start} < {stop})", [first, *walk])

    def parameter(self, array: Array, given: str) -> list[tuple[str, str, str]]:
        """The name, the declaration and the argument of each parameter that passes an array."""
        name, element = array.name, ("" if array.written else "const ") + array.element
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
            (name, program.size_type + " {}", f"in->sizes[{place}]")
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
    def parameter(self, array: Array, given: str) -> list[tuple[str, str, str]]:
        element, const = array.element, "" if array.written else "const "
        if self.form.name == "span":
            span = f"std::span<{const}{element}>"
            return [
                (
                    array.name,
                    span + " {}",
                    f"{span}(({element} *){given}.data, {given}.length)",
                )
            ]
        if self.form.layout == "typed":
            kind = element
            for extent in reversed(array.extents):
                kind = f"std::array<{kind}, {extent.text()}>"
            argument = f"*({kind} *){given}.data"
        elif self.program.has_rows(array):
            kind, argument = f"Nested<{element}>", f"nested<{element}>({given})"
        elif self.form.name == "matrix" and array.rank == 2:
            pitch = f"in->sizes[{self.program.parameters.index(str(array.pitch))}]"
            kind, argument = (
                f"Matrix<{element}>",
                f"matrix<{element}>({given}, {pitch})",
            )
        else:
            kind, argument = f"Vector<{element}>", f"vector<{element}>({given})"
        return [(array.name, f"{const}{kind} &{{}}", argument)]
