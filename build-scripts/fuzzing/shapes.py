"""The families of loop nests that programs are made of."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from random import Random

from .affine import Affine
from .builder import ZERO, Builder
from .model import (
    Array,
    DataTest,
    Element,
    Form,
    IndexTest,
    Operation,
    Program,
    Scalar,
    Subscript,
    Value,
)


def op(name: str, *operands: Value) -> Operation:
    return Operation(name, operands)


def constant(b: Builder) -> float:
    return b.random.choice([0.3, 0.7, 0.9, 1.1, 0.5, 0.15])


def random_test(b: Builder) -> IndexTest | DataTest:
    i, j = (
        b.random.sample(b.counters, 2)
        if len(b.scope) > 1
        else (*b.counters, Affine.of(3))
    )
    if b.chance(0.3):
        return DataTest(operand(b, b.counters), 0.5, b.element)
    return b.random.choice(
        [
            IndexTest(Subscript(i), b.random.choice(["<", "<=", "==", "!="]), j),
            IndexTest(Subscript(i + j), "<", b.size()),
            IndexTest(Subscript(i + j, modulus=2), "==", ZERO),
            IndexTest(Subscript(i), ">", Affine.of(b.random.randint(0, 9))),
        ]
    )


@contextmanager
def maybe_guarded(b: Builder) -> Iterator[None]:
    with ExitStack() as stack:
        if b.counters and b.odd(2):
            stack.enter_context(b.when(random_test(b)))
        yield


def open_loop(b: Builder, stack: ExitStack, triangular: float = 0.12) -> Affine:
    start, stop = ZERO, b.size()
    if b.counters and b.chance(triangular):
        outer = b.random.choice(b.counters)
        start, stop = b.random.choice(
            [
                (ZERO, outer),
                (ZERO, outer + 1),
                (outer, stop),
                (outer + 1, stop),
                (outer, outer + 5),
            ]
        )
    elif b.counters and b.chance(0.06):
        stop = Affine.of(b.random.randint(2, 5))
    return stack.enter_context(b.loop(start, stop))


def operand(b: Builder, counters: list[Affine], reuse: float = 0.15) -> Element:
    """An element of some array, subscripted by some of the counters."""
    rank = min(len(counters), b.random.choice([1, 2, 2, 2, 3]))
    return b.at(
        b.array(rank, reuse=reuse, written=False), *b.random.sample(counters, rank)
    )


def expression(b: Builder, leaf: Callable[[], Value], depth: int) -> Value:
    if depth == 0 or b.chance(0.2):
        return leaf()
    left = expression(b, leaf, depth - 1)
    name = b.random.choice(
        ["add", "add", "sub", "mul", "scale", "min", "max", "div", "abs", "sqrt"]
    )
    if name == "scale":
        return op("mul", left, constant(b))
    if name in ("abs", "sqrt"):
        return op(name, left)
    return op(name, left, expression(b, leaf, depth - 1))


def accumulate(b: Builder, total: Element | Scalar, x: Value, y: Value) -> None:
    """One step of a reduction, in one of several algebras."""
    kind = b.random.choice(
        ["product"] * 5 + ["minus", "scaled", "distance", "path", "if", "any"]
    )
    with maybe_guarded(b):
        if kind == "if":
            with b.when(DataTest(op("add", x, y), total, total.element)):
                b.assign(total, op("add", x, y))
            return
        gap = op("sub", x, y)
        steps = {
            "product": op("add", total, op("mul", x, y)),
            "minus": op("sub", total, op("mul", x, y)),
            "scaled": op("add", total, op("mul", op("mul", constant(b), x), y)),
            "distance": op("add", total, op("mul", gap, gap)),
            "path": op(b.random.choice(["min", "max"]), total, op("add", x, y)),
            "any": op("add", total, expression(b, lambda: b.random.choice([x, y]), 2)),
        }
        b.assign(total, steps[kind])


@contextmanager
def reduction(
    b: Builder, target: Element, finish: Callable[[Value], Value] | None = None
) -> Iterator[Element | Scalar]:
    """Gives the place to accumulate `target` in: itself, or a scalar that is stored afterwards."""
    total: Element | Scalar = target
    if b.chance(0.55):
        total = b.scalar(0.0 if b.chance(0.5) else target)
    elif b.chance(0.5):
        b.assign(target, 0.0 if b.chance(0.5) else op("mul", target, constant(b)))
    yield total
    if finish or total is not target:
        b.assign(target, finish(total) if finish else total)


def factors(
    b: Builder, free: list[Affine], summed: list[Affine]
) -> tuple[Value, Value]:
    """Two operands that share the summed counters and divide the free ones between them."""
    cut = b.random.randint(len(free) // 2, (len(free) + 1) // 2)
    sides = [free[:cut] + summed, summed + free[cut:]]
    if b.chance(0.2):
        windows = [
            i + k for i, k in zip(reversed(free), reversed(summed), strict=False)
        ]
        sides = [free[: len(free) - len(windows)] + windows[::-1], list(summed)]
    elements = []
    for side in sides:
        if b.chance(0.3):
            b.random.shuffle(side)
        elements.append(b.at(b.array(len(side[-3:]), written=False), *side[-3:]))
    return elements[0], elements[1]


def contraction(b: Builder) -> None:
    """Products, convolutions, matrix-vector work and column statistics."""
    frees, sums = b.random.choice([(2, 1)] * 5 + [(1, 1)] * 2 + [(3, 1), (2, 2)])
    out = b.array(frees)
    with ExitStack() as outer:
        if b.chance(0.35):
            counters = [open_loop(b, outer) for _ in range(frees + sums)]
            b.random.shuffle(counters)
            free, summed = counters[:frees], counters[frees:]
            accumulate(b, b.at(out, *free), *factors(b, free, summed))
            return
        free = [open_loop(b, outer) for _ in range(frees)]
        target = b.at(out, *(free[::-1] if b.chance(0.2) else free))

        def finish(total: Value) -> Value:
            return op(
                b.random.choice(["add", "mul", "max", "div"]), total, operand(b, free)
            )

        with reduction(b, target, finish if b.chance(0.25) else None) as total:
            for _ in range(2 if b.chance(0.15) else 1):
                with ExitStack() as inner:
                    summed = [open_loop(b, inner) for _ in range(sums)]
                    accumulate(b, total, *factors(b, free, summed))
                    if b.chance(0.1):
                        other = b.random.choice([free, [*summed, *free[1:]][:3]])
                        accumulate(
                            b,
                            b.at(b.array(len(other)), *other),
                            *factors(b, free, summed),
                        )


def elimination(b: Builder) -> None:
    """Right-looking LU."""
    a, n = b.array(2), b.size()
    with b.loop(0, n) as k:
        apart = b.chance(0.5)
        if apart:
            with b.loop(k + 1, n) as i:
                b.assign(b.at(a, i, k), op("div", b.at(a, i, k), b.at(a, k, k)))
        with b.loop(k + 1, n) as i:
            factor = (
                None if apart else b.scalar(op("div", b.at(a, i, k), b.at(a, k, k)))
            )
            with b.loop(k + 1, i + 1 if b.chance(0.2) else n) as j:
                accumulate(b, b.at(a, i, j), factor or b.at(a, i, k), b.at(a, k, j))


def dot_factorisation(b: Builder) -> None:
    """Left-looking LU and Cholesky."""
    a, n, symmetric = b.array(2), b.size(), b.chance(0.5)
    with b.loop(0, n) as i:
        with b.loop(0, i) as j:
            pivot = b.at(a, j, j)
            with (
                reduction(b, b.at(a, i, j), lambda s: op("div", s, pivot)) as total,
                b.loop(0, j) as k,
            ):
                accumulate(
                    b,
                    total,
                    b.at(a, i, k),
                    b.at(a, *([j, k] if symmetric else [k, j])),
                )
        if symmetric:
            with (
                reduction(b, b.at(a, i, i), lambda s: op("sqrt", s)) as total,
                b.loop(0, i) as k,
            ):
                accumulate(b, total, b.at(a, i, k), b.at(a, i, k))
        else:
            with (
                b.loop(i, n) as j,
                reduction(b, b.at(a, i, j)) as total,
                b.loop(0, i) as k,
            ):
                accumulate(b, total, b.at(a, i, k), b.at(a, k, j))


def triangular_solve(b: Builder) -> None:
    """Substitution in either direction, or a triangular product in place."""
    x, t, n = b.array(2), b.array(2, written=False), b.size()
    step, below = b.random.choice([1, -1]), b.chance(0.5)
    with ExitStack() as stack:
        loops = {"row": b.loop(0, n, step), "column": b.loop(0, b.size())}
        order = b.random.sample(list(loops), 2)
        counters = {name: stack.enter_context(loops[name]) for name in order}
        i, j = counters["row"], counters["column"]
        pivot = b.at(t, i, i)
        with (
            reduction(b, b.at(x, i, j), lambda s: op("div", s, pivot)) as total,
            b.loop(0, i) if below else b.loop(i + 1, n) as k,
        ):
            accumulate(b, total, b.at(t, i, k), b.at(x, k, j))


def projection(b: Builder) -> None:
    """Gram-Schmidt: a reduction whose result then updates what it read."""
    v, n, m = b.array(2), b.size(), b.size()
    with b.loop(0, m) as c, b.loop(c + 1, m) as later:
        with (
            reduction(b, b.at(b.array(2, reuse=0), c, later)) as dot,
            b.loop(0, n) as i,
        ):
            accumulate(b, dot, b.at(v, i, c), b.at(v, i, later))
        with b.loop(0, n) as i:
            accumulate(b, b.at(v, i, later), op("mul", dot, 0.15), b.at(v, i, c))


def sweep(
    b: Builder, target: Array, source: Array, sizes: list[Affine], t: Affine | None
) -> None:
    """One pass of a stencil. Given the time `t`, it alternates between two planes."""
    margin = b.random.choice([0, 1, 1, 1, 2])
    planes = [[Subscript(t + ahead, modulus=2)] if t else [] for ahead in (0, 1)]
    with ExitStack() as stack:
        point = [
            stack.enter_context(
                b.loop(margin, size - margin, -1 if b.chance(0.15) else 1)
            )
            for size in sizes
        ]
        if b.chance(0.2):
            point.reverse()
        if margin == 0:
            place = len(b.scope) - b.random.randint(1, len(point))
            stack.enter_context(b.away_from_edge(place, low=b.chance(0.5)))
        total: Value = b.at(source, *planes[0], *point)
        reach = max(margin, 1)
        offsets = list(itertools.product(range(-reach, reach + 1), repeat=len(point)))
        # A star has no diagonal neighbours.
        most_axes = b.random.choice([1, 1, 3])
        offsets = [
            offset for offset in offsets if 0 < sum(map(bool, offset)) <= most_axes
        ]
        count = min(b.random.randint(1, 6), len(offsets))
        for offset in b.random.sample(offsets, count):
            moved = [
                counter + step for counter, step in zip(point, offset, strict=True)
            ]
            name = b.random.choice(["add"] * 6 + ["sub", "min", "max"])
            total = op(name, total, b.at(source, *planes[0], *moved))
        if b.chance(0.3):
            total = op("add", total, operand(b, b.counters))
        with maybe_guarded(b):
            b.assign(
                b.at(target, *planes[1], *point), op("mul", total, 1 / (count + 1))
            )


def stencil(b: Builder) -> None:
    """Sweeps in place or between arrays, usually under a time loop."""
    sizes = [
        b.random.choice(b.sizes[:2]) for _ in range(b.random.choice([1, 2, 2, 2, 3]))
    ]
    timed = len(sizes) == 1 or b.chance(0.7)
    alternates = timed and len(sizes) < 3 and b.chance(0.15)
    fields = [
        b.array(len(sizes) + alternates) for _ in range(b.random.choice([1, 2, 2, 3]))
    ]
    with ExitStack() as stack:
        t = stack.enter_context(b.loop(0, b.sizes[2])) if timed else None
        for stage in range(len(fields) + b.chance(0.2)):
            target, source = (
                fields[(stage + 1) % len(fields)],
                fields[stage % len(fields)],
            )
            sweep(b, target, source, sizes, t if alternates else None)


def all_pairs(b: Builder) -> None:
    d, n = b.array(2), b.size()
    with b.loop(0, n) as k, b.loop(0, n) as i, b.loop(0, n) as j:
        accumulate(b, b.at(d, i, j), b.at(d, i, k), b.at(d, k, j))


def intervals(b: Builder) -> None:
    """Dynamic programming over intervals, by rows from the bottom or by length."""
    table, n = b.array(2), b.size()
    with ExitStack() as stack:
        if b.chance(0.5):
            i = stack.enter_context(b.loop(0, n, -1))
            j = stack.enter_context(b.loop(i + 1, n))
        else:
            length = stack.enter_context(b.loop(1, n))
            i = stack.enter_context(b.loop(0, n - length))
            j = i + length
        with reduction(b, b.at(table, i, j)) as best, b.loop(i, j) as k:
            accumulate(b, best, b.at(table, i, k), b.at(table, k + 1, j))


def free_body(b: Builder, depth: int, scalars: list[Scalar]) -> None:
    def leaf() -> Value:
        if b.chance(0.25):
            variables: list[Value] = [*scalars, *b.counters]
            return b.random.choice(variables)
        return operand(b, b.counters, reuse=0.6)

    def statement() -> None:
        rank = min(len(b.counters), b.random.choice([1, 2, 2, 3]))
        target: Element | Scalar
        if scalars and b.chance(0.3):
            target = b.random.choice(scalars)
        else:
            target = b.at(b.array(rank, reuse=0.4), *b.random.sample(b.counters, rank))
        value = expression(b, leaf, 2)
        b.assign(target, op("add", target, value) if b.chance(0.5) else value)

    for _ in range(b.random.choice([1, 1, 2])):
        if b.chance(0.2):
            scalars = [*scalars, b.scalar(leaf())]
        if depth and b.chance(0.3):
            statement()
        if depth:
            with ExitStack() as stack:
                open_loop(b, stack, triangular=0.2)
                free_body(b, depth - 1, scalars)
        elif b.chance(0.2):
            with b.when(random_test(b)) as branch:
                statement()
            if b.chance(0.4):
                with b.inside(branch.otherwise):
                    statement()
        else:
            statement()


def free_form(b: Builder) -> None:
    """An imperfect nest of no known kind, perhaps with a scalar that outlives it."""
    carried = [b.scalar(0.0)] if b.chance(0.25) else []
    with ExitStack() as stack:
        open_loop(b, stack)
        free_body(b, b.random.choice([1, 1, 2]), carried)
    for scalar in carried:
        b.assign(b.at(b.array(1), ZERO), scalar)


SHAPES: dict[Callable[[Builder], None], int] = {
    contraction: 9,
    stencil: 4,
    free_form: 3,
    elimination: 1,
    dot_factorisation: 1,
    triangular_solve: 1,
    projection: 1,
    all_pairs: 1,
    intervals: 1,
}


def generate(random: Random, number: int, form: Form) -> Program:
    b = Builder(random, number, form)
    with ExitStack() as stack:
        if b.chance(0.06):
            stack.enter_context(b.loop(0, b.size()))
        for shape in random.choices(
            list(SHAPES), list(SHAPES.values()), k=1 + b.chance(0.15)
        ):
            shape(b)
    return b.program
