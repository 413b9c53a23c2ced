"""The families of loop nests that programs are made of."""

import itertools
from collections.abc import Callable
from contextlib import ExitStack
from random import Random

from .affine import Affine, highest
from .builder import ZERO, Builder
from .model import Array, Element, EmptyTest, Form, Program, Scalar, Subscript, Value
from .parts import (
    accumulate,
    expression,
    factors,
    maybe_guarded,
    op,
    open_loop,
    operand,
    random_test,
    reduction,
)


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
        clamped = margin == 0 and b.chance(0.5)
        if margin == 0 and not clamped:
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
                Subscript(i + step + 1, margin=1, last=highest(i, b.scope))
                if clamped and step
                else Subscript(i + step)
                for i, step in zip(point, offset, strict=True)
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
    # Restricted pointers of one block must not be assigned to each other.
    if timed and b.has_room(2) and b.program.form.name != "restrict" and b.chance(0.3):
        old, new = b.twins(len(sizes))
        with b.loop(0, b.sizes[2]):
            sweep(b, new, old, sizes, None)
            b.swap(old, new)
        return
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
        accumulate(b, b.at(d, i, j), b.at(d, i, k), b.at(d, k, j), "path")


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
            right: Value = b.at(table, k + 1, j)
            if b.chance(0.4):
                weights = b.array(1, written=False)
                ends = op("mul", b.at(weights, i), b.at(weights, j + 1))
                right = op("add", right, op("mul", ends, b.at(weights, k + 1)))
            accumulate(b, best, b.at(table, i, k), right, "path")


def until_sentinel(b: Builder) -> None:
    """Work on one row after another, up to the first empty one if they are in a table."""
    ends = b.program.form.layout == "rows" and b.has_room(1)
    rows = b.array(2, reuse=0, written=False)
    rows.sentinel = ends
    with ExitStack() as stack:
        with b.exactly():
            i = stack.enter_context(b.loop(0, b.size()))
            if ends:
                b.leave(EmptyTest(b.at(rows, i, ZERO)))
            free = [i, *(open_loop(b, stack) for _ in range(b.random.randint(0, 1)))]
            total = stack.enter_context(reduction(b, b.at(b.array(len(free)), *free)))
            k = open_loop(b, stack)
            cell = b.at(rows, i, k)
        accumulate(b, total, cell, operand(b, [k, *free[1:]]))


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
    until_sentinel: 1,
}


def generate(random: Random, number: int, form: Form) -> Program:
    shapes = random.choices(
        list(SHAPES), list(SHAPES.values()), k=2 if random.random() < 0.15 else 1
    )
    # Only over integers may the steps of a minimum be reordered.
    b = Builder(random, number, form, floats=0.2 if intervals in shapes else 0.7)
    with ExitStack() as stack:
        if b.chance(0.06):
            stack.enter_context(b.loop(0, b.size()))
        for shape in shapes:
            shape(b)
    return b.program
