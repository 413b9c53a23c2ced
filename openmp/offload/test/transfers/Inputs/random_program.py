"""Generates random OpenMP mapping programs whose output is fully defined."""

import random
from collections.abc import Callable

ARRAYS = ["a", "b", "c", "d"]
POINTERS = ["p", "q"]
SMALL = 1200
# Large enough for the host plug-in to copy asynchronously.
LARGE = 540_000

PRELUDE = """
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define NOINLINE __attribute__((noinline))
typedef unsigned T;
struct View { T *data; int n; T bias; };
struct Deep { T *data; int n; };
#pragma omp declare mapper(Deep v) map(v, v.data[0:v.n])
static volatile int zero;
static T hash(const T *x, int n) {
  T h = 0;
  for (int i = 0; i < n; ++i) h += x[i] * (2 * i + 1);
  return h;
}
NOINLINE static T peek(const T *x, int n) { return hash(x, n); }
NOINLINE static void poke(T *x, int i) { x[i] += 5; }
static void (*volatile opaque)(T *, int) = poke;
NOINLINE static void raise_if(bool yes) { if (yes) throw 1; }
NOINLINE static T churn(T x) {
  for (int i = 0; i < 50; ++i) x = x * 31 + i;
  return x;
}
NOINLINE static void mix(T *x, const T *y, int n) {
#pragma omp target map(x[0:n]) map(to: y[0:n])
  for (int i = 0; i < n; ++i) x[i] = x[i] * 3 + y[i];
}
NOINLINE T scale(T *__restrict x, int n, bool fail) {
  T first = x[0], local[4] = {1, 2, 3, first};
#pragma omp target map(x[0:n], local)
  for (int i = 0; i < n; ++i) x[i] += local[i % 4]++;
  raise_if(fail);
  return first + x[n - 1];
}
NOINLINE static void unmap(T *x, int n) {
  for (int device = 0; device < 2; ++device) {
#pragma omp target exit data map(delete: x[0:n]) device(device)
  }
}
"""


class Program:
    """One function, `program<seed>`, that prints a line of checksums."""

    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = random.Random(seed)
        self.large = self.random.random() < 0.05
        self.size = LARGE if self.large else SMALL
        # Most programs keep to a few hazards, so that data does stay resident.
        self.wildness = self.random.choice([0.0, 0.1, 0.3])
        self.budget = self.random.randint(8, 18)
        self.loops = 0
        # The arrays of the enclosing `target data` regions, if there are any.
        self.held: list[str] = []

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def rarely(self) -> bool:
        return self.random.random() < self.wildness

    def variable(self) -> str:
        return self.pick(*ARRAYS, *ARRAYS[:2], *POINTERS)

    def index(self) -> str:
        return self.pick("0", "n - 1", "n / 2", "h % n", str(self.random.randrange(99)))

    def condition(self) -> str:
        counters = [f"t{depth} % 2" for depth in range(self.loops)]
        return self.pick("h & 4", "h % 3 == 0", "zero", "n > 5", *counters)

    def section(self) -> tuple[str, str]:
        if self.random.random() < 0.7:
            return "0", "n"
        return self.random.choice(
            [("0", "n / 2"), ("n / 2", "n / 2"), ("1", "n - 2"), ("64", "128")]
        )

    def clauses(self) -> str:
        text = f" if(target: {self.condition()})" if self.rarely() else ""
        if self.rarely():
            text += f" device({self.pick('1', 'h & 1', 'omp_get_initial_device()')})"
        return text

    def target(self) -> str:
        return "#pragma omp target" + self.pick(
            "", "", "", " teams distribute parallel for", " parallel for"
        )

    def kernel(self) -> str:
        out, source = self.variable(), self.variable()
        while source == out:
            source = self.variable()
        first, length = self.section()
        x, y = f"{out}[i]", f"{source}[i]"
        body = self.pick(
            f"{x} = {y} + 7;",
            f"{x} = i;",
            f"{x} += {y} ^ i;",
            f"{{ {x} += {y}; {y} *= 3; }}",
            f"{{ {x} = {y}; {x} += {x} >> 1; }}",
            f"if ({y} & 2) {x} = 9;",
            f"if (!omp_is_initial_device()) {x} += 1;",
        )
        trim = self.pick("", "", "", " - 1")
        step = self.pick("++i", "++i", "++i", "i += 2")
        kinds = ["tofrom", "tofrom", "tofrom", "to"]
        # Anything else would let the host see memory that nothing initialised.
        overwrites = body.lstrip("{ ").startswith(f"{x} = ")
        if overwrites and not trim and step == "++i" and {out, source} <= {*ARRAYS}:
            kinds += ["from", "from", "alloc"]

        clauses = self.clauses()
        maps = []
        for name, kind in [(out, self.pick(*kinds)), (source, self.pick(*kinds[2:4]))]:
            if self.rarely():
                kind = self.pick("always", "close") + ", " + kind
            elif name in self.held and not clauses and self.rarely():
                kind = "present, " + kind
            maps.append(f"map({kind}: {name}[{first}:{length}])")
        if source in POINTERS and (first, length) == ("0", "n") and self.rarely():
            maps.pop()
        self.random.shuffle(maps)
        nowait = self.rarely()
        return (
            f"{self.target()} {' '.join(maps)}{clauses}{' nowait' if nowait else ''}\n"
            f"for (int i = {first}; i < {first} + {length}{trim}; {step}) {body}"
            + ("\n#pragma omp taskwait" if nowait else "")
        )

    def reduction(self) -> str:
        name = self.variable()
        return (
            f"#pragma omp target map({name}[0:n], sum){self.clauses()}\n"
            f"for (int i = 0; i < n; ++i) sum += {name}[i];\n"
            + self.pick("h += sum;", "sum ^= 1;", "")
        )

    def struct_kernel(self) -> str:
        name = self.variable()
        kind = self.pick("tofrom", "to")
        if self.rarely():
            return (
                f"{{ Deep v = {{{name}, n}};\n#pragma omp target map({kind}: v)\n"
                "for (int i = 0; i < v.n; ++i) v.data[i] += 11;\n"
                # Upstream's libomptarget leaves the struct of a mapper mapped.
                "unmap((T *)&v, sizeof v / sizeof(T)); }"
            )
        body = self.pick("v.data[i] += v.bias;", "sum += v.data[i];")
        return (
            f"{{ View v = {{{name}, n, h}};\n"
            f"#pragma omp target map(to: v) map({kind}: v.data[0:n]) map(sum)\n"
            f"for (int i = 0; i < v.n; ++i) {body} }}"
        )

    def call(self) -> str:
        x, y = self.variable(), self.variable()
        fails = "h % 5 == 0" if not self.held and self.rarely() else "false"
        return self.pick(f"mix({x}, {y}, n);", f"h += scale({x}, n, {fails});")

    def host_access(self) -> str:
        x, y = self.variable(), self.variable()
        first, length = self.section()
        return self.pick(
            f"h = h * 3 + {x}[{self.index()}];",
            f"{x}[{self.index()}] += h;",
            f"h += hash({x} + {first}, {length});",
            f"h += peek({x}, n);",
            f"poke({x}, {self.index()});",
            f"for (int i = 0; i < {length}; ++i) {x}[{first} + i] += {y}[i];",
            f"for (int i = n - 1; i > 9; i -= 7) {x}[i] ^= i;",
            f"for (int i = 0; i < 40; ++i) h += {x}[{y}[i] % n];",
            f"for (int i = 0; i < n; ++i) if ({x}[i] % 50 == 0) {{ h += i; break; }}",
            f"memmove({x} + {first}, {y}, ({length}) * sizeof(T));",
            f'printf("%u ", {x}[{self.index()}]);',
            "h = churn(h);",
            "h = churn(h);",
            "{ T *other = p; p = q; q = other; }",
            f"p = {self.condition()} ? {self.pick(*ARRAYS)} : q;",
        )

    def hazard(self) -> str:
        name = self.variable()
        choices = [
            f"opaque({name}, {self.index()});",
            f"h += omp_target_is_present({name}, 0);",
            f"#pragma omp parallel for num_threads(2)\n"
            f"for (int i = 0; i < n; ++i) {name}[i] += 2;",
        ]
        if not self.held:
            exits = ["return;", "raise_if(!zero);"]
            exits += ["break;", "continue;"] if self.loops else []
            choices += [f"if ({self.condition()}) {self.pick(*exits)}"] * 2
        return self.pick(*choices)

    def data_operation(self) -> str:
        name = self.variable()
        first, length = self.section()
        choices = [
            f"enter data map({self.pick('', 'always, ')}to: {name}[0:n])",
            f"update {self.pick('to', 'from')}({name}[{first}:{length}])",
        ]
        if not self.held:
            kind = self.pick("from", "from", "always, from", "release", "delete")
            choices.append(f"exit data map({kind}: {name}[0:n])")
        device = " device(1)" if self.rarely() else ""
        return f"#pragma omp target {self.pick(*choices)}{device}"

    def data_region(self) -> str:
        name = self.pick(*ARRAYS)
        self.held.append(name)
        body = self.block()
        self.held.pop()
        kind = self.pick("tofrom", "to")
        return f"#pragma omp target data map({kind}: {name}[0:n])\n{body}"

    def tight_region(self) -> str:
        """A data region, or an enter and an exit, around little but kernels."""
        names = self.random.sample([*ARRAYS, *POINTERS], self.random.randint(1, 3))
        ends = [self.pick("from", "from", "release", "delete") for _ in names]
        outer, self.held = self.held, [*self.held, "a region"]
        choices = [self.kernel] * 5 + [self.reduction, self.struct_kernel]
        choices += [self.host_access] * 2
        count = self.random.randint(1, 3)
        self.budget -= count
        body = "\n".join(self.random.choice(choices)() for _ in range(count))
        self.held = outer
        # The pointers may change inside.
        items = {name: f"{name}_{self.budget + 99}" for name in names}
        copies = "".join(f"T *{copy} = {name};" for name, copy in items.items())
        if outer or self.random.random() < 0.6:
            maps = [
                f"map({self.pick('tofrom', 'to')}: {x}[0:n])" for x in items.values()
            ]
            return f"{{ {copies}\n#pragma omp target data {' '.join(maps)}\n{{\n{body}\n}} }}"
        enters = [f"map(to: {x}[0:n])" for x in items.values()]
        exits = [
            f"map({end}: {x}[0:n])" for end, x in zip(ends, items.values(), strict=True)
        ]
        self.random.shuffle(exits)
        return (
            f"{{ {copies}\n#pragma omp target enter data {' '.join(enters)}\n{body}\n"
            f"#pragma omp target exit data {' '.join(exits)}\n}}"
        )

    def loop(self) -> str:
        counter = f"t{self.loops}"
        trips = self.pick("2", "3", "zero", "(int)(h % 4)")
        self.loops += 1
        body = self.block()
        self.loops -= 1
        return (
            f"for (int {counter} = 0, e = {trips}; {counter} < e; ++{counter}) {body}"
        )

    def branch(self) -> str:
        return f"if ({self.condition()}) {self.block()} else {self.block()}"

    def statement(self) -> str:
        self.budget -= 1
        nests = self.budget > 1 and self.loops < 2
        weights: dict[Callable[[], str], float] = {
            self.kernel: 5,
            self.reduction: 1,
            self.struct_kernel: 0.7,
            self.call: 1.5,
            self.host_access: 6,
            self.hazard: 8 * self.wildness,
            self.data_operation: 0.5 + 8 * self.wildness,
            self.data_region: 0.6 * nests,
            self.tight_region: 1.5,
            self.loop: 2 * nests,
            self.branch: 0.7 * nests,
        }
        return self.random.choices(list(weights), list(weights.values()))[0]()

    def block(self) -> str:
        count = min(self.random.randint(1, 4), max(self.budget, 1))
        return "{\n" + "\n".join(self.statement() for _ in range(count)) + "\n}"

    def storage(self, name: str) -> tuple[str, str]:
        """How the array `name` is made and freed."""
        choices = [
            (f"T *{name} = (T *)malloc(n * sizeof(T));", f"free({name});"),
            (f"T *{name} = new T[n];", f"delete[] {name};"),
        ]
        if not self.large:
            choices += [
                (f"T {name}_[{SMALL}], *{name} = {name}_;", ""),
                (f"static T {name}_[{SMALL}]; T *{name} = {name}_;", ""),
            ]
        return self.random.choice(choices)

    def source(self) -> str:
        statements = []
        while self.budget > 0:
            statements.append(self.statement())
        body = "\n".join(statements)
        make, free = zip(*map(self.storage, ARRAYS), strict=True)
        shown = [name for name in ARRAYS if self.random.random() < 0.8]
        # The addresses will be used again.
        unmapped = ARRAYS if "enter data" in body else []
        linkage = self.pick("NOINLINE", "static inline __attribute__((always_inline))")
        return f"""
{linkage} void body{self.seed}(T *a, T *b, T *c, T *d, int n, T &result) {{
T *p = {self.pick(*ARRAYS)}, *q = {self.pick(*ARRAYS)}, h = {self.seed}, sum = 0;
{body}
result = h + sum;
}}
NOINLINE void program{self.seed}() {{
int n = {self.size}{self.pick("", " + zero")};
{" ".join(make)}
for (int i = 0; i < n; ++i) a[i] = i, b[i] = i * i, c[i] = ~i, d[i] = i % 13;
printf("{self.seed}: ");
T result = 0;
try {{ body{self.seed}(a, b, c, d, n, result); }} catch (int) {{ result = 1; }}
{" ".join(f'printf("%u ", hash({name}, n));' for name in shown)}
{" ".join(f"unmap({name}, n);" for name in unmapped)}
{" ".join(free)}
printf("%u\\n", result);
}}
"""


def translation_unit(seeds: range) -> str:
    """A C++ file that runs the program of each seed in turn."""
    programs = "".join(Program(seed).source() for seed in seeds)
    calls = " ".join(f"program{seed}();" for seed in seeds)
    return f"{PRELUDE}{programs}int main() {{ {calls} }}\n"
