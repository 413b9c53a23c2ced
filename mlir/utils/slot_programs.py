"""Generates C programs that use local variables in every way that sroa sees.

Each program is a function that returns a hash of all it read. Every byte of
every variable is written before anything reads it, padding included, so the
hash follows from the LLVM IR alone.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

PRELUDE = r"""
int printf(const char *, ...);
typedef unsigned long long u64;
typedef unsigned char u8;
typedef float f32x2 __attribute__((vector_size(8)));
typedef float f32x4 __attribute__((vector_size(16)));
typedef short i16x4 __attribute__((vector_size(8)));
typedef long i64x2 __attribute__((vector_size(16)));
#define UNALIGNED(T) struct __attribute__((packed, may_alias)) { T v; }
#define PATTERN(T, N) void pattern##N(void *, T, unsigned long, _Bool) \
  __asm__("llvm.experimental.memset.pattern.p0.i" #N ".i64");
PATTERN(unsigned short, 16) PATTERN(unsigned, 32) PATTERN(u64, 64)
static _Alignas(64) u8 input[4096], output[4096];
__attribute__((noinline)) static u64 mix(u64 h, u64 v) {
  h = (h ^ v) * 0x9e3779b97f4a7c15;
  return h ^ h >> 29;
}
__attribute__((noinline)) static u64 hash(u64 h, const void *p, int n) {
  for (int i = 0; i < n; i++)
    h = mix(h, ((const u8 *)p)[i]);
  return h;
}
#define BITS(T, V) ({ T t = (V); u64 w[2] = {0, 0}; \
  __builtin_memcpy(w, &t, sizeof t); w[0] + 3 * w[1]; })
"""


@dataclass
class CType:
    """A type and its x86-64 and AArch64 layout."""

    name: str
    size: int
    align: int
    kind: str
    # What to append to a value of this type to name each direct member.
    members: list[tuple[str, "CType"]] = field(default_factory=list)

    def has_union(self) -> bool:
        return self.kind == "union" or any(t.has_union() for _, t in self.members)


def vector(name: str, lanes: int, lane: CType) -> CType:
    size = lanes * lane.size
    return CType(name, size, size, "vector", [(f"[{i}]", lane) for i in range(lanes)])


BYTE = CType("u8", 1, 1, "integer")
SHORT = CType("short", 2, 2, "integer")
LONG = CType("long", 8, 8, "integer")
FLOAT = CType("float", 4, 4, "float")
# Any bytes are a value of these.
PLAIN = [
    BYTE,
    SHORT,
    CType("int", 4, 4, "integer"),
    LONG,
    CType("__int128", 16, 16, "integer"),
    FLOAT,
    CType("double", 8, 8, "float"),
    CType("void *", 8, 8, "pointer"),
    vector("f32x2", 2, FLOAT),
    vector("f32x4", 4, FLOAT),
    vector("i16x4", 4, SHORT),
    vector("i64x2", 2, LONG),
]
# These have invalid encodings, so they are read only straight after a write.
FRAGILE = [
    CType("_Bool", 1, 1, "fragile"),
    CType("long double", 16, 16, "fragile"),
    CType("unsigned _BitInt(17)", 4, 4, "fragile"),
]
MAX_SIZE = 192


def round_up(size: int, align: int) -> int:
    return -(-size // align) * align


class Program:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.declarations: list[str] = []
        types = [self.new_type(self.random.randint(0, 3)) for _ in range(3)]
        count = self.random.randint(1, 4)
        self.variables = [(f"v{i}", self.random.choice(types)) for i in range(count)]

    def new_name(self) -> str:
        return f"n{self.seed}_{len(self.declarations)}"

    def new_type(self, depth: int) -> CType:
        if depth == 0:
            return self.random.choice(PLAIN + FRAGILE)
        kind = self.random.choice(["struct", "struct", "struct", "union", "array"])
        new = self.new_array(depth) if kind == "array" else self.new_record(kind, depth)
        return new if new.size <= MAX_SIZE else self.new_type(depth - 1)

    def new_array(self, depth: int) -> CType:
        element = self.new_type(self.random.randrange(depth))
        count = self.random.choice([1, 2, 3, 4, 5, 17, 20])
        name = self.new_name()
        self.declarations.append(f"typedef {element.name} {name}[{count}];")
        members = [(f"[{i}]", element) for i in range(count)]
        return CType(name, element.size * count, element.align, "array", members)

    def new_record(self, kind: str, depth: int) -> CType:
        packed = self.random.random() < 0.15
        record = CType("", 0, 1, kind)
        body = ""
        for index in range(self.random.randint(1, 4)):
            member = self.new_type(self.random.randrange(depth))
            body += f"{member.name} m{index}; "
            record.members.append((f".m{index}", member))
            align = 1 if packed else member.align
            offset = round_up(record.size, align) if kind == "struct" else 0
            record.size = max(record.size, offset + member.size)
            record.align = max(record.align, align)
        attributes = "packed" if packed else ""
        if not packed and self.random.random() < 0.1:
            attributes = "aligned(32)"
            record.align = 32
        record.size = round_up(record.size, record.align)
        record.name = self.new_name()
        self.declarations.append(
            f"typedef {kind} __attribute__(({attributes})) {{ {body}}} {record.name};"
            f'_Static_assert(sizeof({record.name}) == {record.size}, "layout");'
        )
        return record

    def descend(self, path: str, ctype: CType, stop: float = 0) -> tuple[str, CType]:
        """Names a random part of `path`, a scalar or vector unless it stops early."""
        while ctype.members:
            if self.random.random() < (0.5 if ctype.kind == "vector" else stop):
                break
            suffix, ctype = self.random.choice(ctype.members)
            path += suffix
        return path, ctype

    def variable(self) -> tuple[str, CType]:
        return self.random.choice(self.variables)

    def value(self, ctype: CType) -> str:
        if ctype.kind == "vector":
            lanes = ", ".join(self.value(lane) for _, lane in ctype.members)
            return f"(({ctype.name}){{{lanes}}})"
        number = self.random.choice(["h", "x", f"{self.random.getrandbits(64)}u"])
        return f"({ctype.name})(u64){number}"

    def length(self, *types: CType) -> int:
        limit = min(ctype.size for ctype in types)
        return self.random.choice([limit, self.random.randint(0, limit)])

    def address(self, name: str, ctype: CType, length: int) -> str:
        offset = self.random.choice([0, self.random.randint(0, ctype.size - length)])
        return f"((u8 *)&{name} + {offset})" if offset else f"&{name}"

    def copy(self, to: str, source: str, length: int) -> str:
        function = self.random.choice(["memcpy", "memcpy_inline", "memmove"])
        return f"__builtin_{function}({to}, {source}, {length});"

    def fill(self, to: str, length: int) -> str:
        function = self.random.choice(["memset", "memset_inline"])
        byte = self.random.choice(["0", "(u8)h", str(self.random.randrange(256))])
        return f"__builtin_{function}({to}, {byte}, {length});"

    def copy_in(self, to: str, length: int) -> str:
        return self.copy(to, f"input + {self.random.randrange(64)}", length)

    def copy_out(self, source: str, length: int) -> str:
        to = f"output + {self.random.randrange(64)}"
        return self.copy(to, source, length) + f" h = hash(h, {to}, {length});"

    def read(self, path: str, ctype: CType) -> str:
        if ctype.kind == "fragile":
            return f"{path} = ({ctype.name})(h % 1000); h = mix(h, (u64){path});"
        return f"h = mix(h, BITS({ctype.name}, {path}));"

    def member_statement(self) -> str:
        path, ctype = self.descend(*self.variable())
        if self.random.random() < 0.5:
            return self.read(path, ctype)
        return f"{path} = {self.value(ctype)};"

    def pun_statement(self) -> str:
        name, ctype = self.variable()
        pun = self.random.choice([t for t in PLAIN if t.size <= ctype.size])
        path = f"((UNALIGNED({pun.name}) *){self.address(name, ctype, pun.size)})->v"
        if self.random.random() < 0.5:
            return self.read(path, pun)
        return f"{path} = {self.value(pun)};"

    def range_statement(self) -> str:
        name, ctype = self.variable()
        length = self.length(ctype)
        actions: list[Callable[[str, int], str]]
        actions = [self.fill, self.copy_in, self.copy_out]
        return self.random.choice(actions)(self.address(name, ctype, length), length)

    def pattern_statement(self) -> str:
        name, ctype = self.variable()
        size = self.random.choice([2, 4, 8])
        count = self.length(ctype) // size
        to = self.address(name, ctype, count * size)
        return f"pattern{size * 8}({to}, {self.value(LONG)}, {count}, 0);"

    def move_statement(self) -> str:
        to, source = self.variable(), self.variable()
        length = self.length(to[1], source[1])
        addresses = self.address(*to, length), self.address(*source, length)
        if to[0] == source[0]:
            return f"__builtin_memmove({addresses[0]}, {addresses[1]}, {length});"
        return self.copy(*addresses, length)

    def assign_statement(self) -> str:
        to, ctype = self.variable()
        source = self.random.choice([n for n, t in self.variables if t is ctype])
        path, part = self.descend("", ctype, stop=0.6)
        if part.kind in ("array", "fragile"):
            return ""
        return f"{to}{path} = {source}{path};"

    def call_statement(self) -> str:
        """Passes and returns by value, which the ABI does in other types."""
        name, ctype = self.variable()
        path, part = self.descend("", ctype)
        if ctype.kind != "struct" or ctype.has_union() or part.kind == "fragile":
            return ""
        function = self.new_name()
        self.declarations.append(
            f"static {ctype.name} {function}({ctype.name} s) {{ return s; }}"
        )
        return self.read(f"{function}({name}){path}", part)

    def pin_statement(self) -> str:
        """Keeps a variable in memory."""
        name, ctype = self.variable()
        return self.random.choice(
            [
                f"h = hash(h, &{name}, {ctype.size});",
                f"h = mix(h, *(volatile u8 *)&{name});",
                f"h = mix(h, ((u8 *)&{name})[h % {ctype.size}]);",
            ]
        )

    def block(self, depth: int) -> str:
        def branch() -> str:
            then, otherwise = self.block(depth - 1), self.block(depth - 1)
            return f"if (h & 16) {{\n{then}}} else {{\n{otherwise}}}"

        def loop() -> str:
            return f"for (int i = 0; i < 3; i++) {{\n{self.block(depth - 1)}}}"

        weights = {
            self.member_statement: 25,
            self.pun_statement: 12,
            self.range_statement: 20,
            self.pattern_statement: 5,
            self.move_statement: 10,
            self.assign_statement: 10,
            self.call_statement: 5,
            self.pin_statement: 1,
            branch: 8 if depth else 0,
            loop: 4 if depth else 0,
        }
        count = self.random.randint(1, 3 + 3 * depth)
        chosen = self.random.choices(list(weights), list(weights.values()), k=count)
        return "".join(statement() + "\n" for statement in chosen)

    def source(self) -> str:
        body = ""
        for name, ctype in self.variables:
            initialize = self.fill if self.random.random() < 0.5 else self.copy_in
            body += f"{ctype.name} {name}; {initialize('&' + name, ctype.size)}\n"
        body += self.block(2)
        for name, ctype in self.variables:
            if self.random.random() < 0.5:
                body += self.copy_out("&" + name, ctype.size) + "\n"
            else:
                body += self.read(*self.descend(name, ctype)) + "\n"
        return "\n".join(
            [
                *self.declarations,
                f"__attribute__((noinline)) u64 program{self.seed}(u64 x) {{",
                f"u64 h = x;\n{body}return h;\n}}\n",
            ]
        )


def generate(seeds: range) -> str:
    """Returns one C file that prints a line `SEED HASH HASH` for each seed."""
    calls = "".join(
        f'printf("{seed} %llx %llx\\n", program{seed}(mix({seed}, 1)), '
        f"program{seed}(mix({seed}, 2)));\n"
        for seed in seeds
    )
    programs = "".join(Program(seed).source() for seed in seeds)
    return (
        f"{PRELUDE}{programs}int main(void) {{\n"
        "for (int i = 0; i < 4096; i++) input[i] = mix(i, 7);\n"
        f"{calls}}}\n"
    )
