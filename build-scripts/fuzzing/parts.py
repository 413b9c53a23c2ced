"""The loops, tests, operands and reductions that several families of nests share."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from .affine import Affine, highest
from .builder import ZERO, Builder
from .model import (
    DataTest,
    Element,
    IndexTest,
    Operation,
    Scalar,
    Subscript,
    Ticket,
    Value,
)

# "tried" is a square root that reads errno.
FUNCTIONS = ["abs", "sqrt", "sqrt", "floor", "exp", "log", "sin", "tried"]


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


def call(b: Builder, x: Value) -> Value:
    """A function of `x` that may have side effects."""
    if b.chance(0.15):
        return op("mul", x, Ticket(b.random.choice(["volatile", "atomic"])))
    if b.chance(0.1):
        return op("pow", x, constant(b))
    return op(b.random.choice(FUNCTIONS), x)


def expression(b: Builder, leaf: Callable[[], Value], depth: int) -> Value:
    if depth == 0 or b.chance(0.2):
        return leaf()
    left = expression(b, leaf, depth - 1)
    name = b.random.choice(
        ["add", "add", "sub", "mul", "scale", "min", "max", "div", "call"]
    )
    if name == "scale":
        return op("mul", left, constant(b))
    if name == "call":
        return call(b, left)
    return op(name, left, expression(b, leaf, depth - 1))


def accumulate(
    b: Builder, total: Element | Scalar, x: Value, y: Value, usual: str = "product"
) -> None:
    """One step of a reduction, in one of several algebras."""
    kind = b.random.choice(
        [usual] * 6 + ["minus", "scaled", "distance", "path", "if", "call", "any"]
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
            "call": op("add", total, call(b, gap)),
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
    sides: list[list[Affine | Subscript]]
    sides = [[*free[:cut], *summed], [*summed, *free[cut:]]]
    if b.chance(0.25):
        clamped = b.chance(0.35)
        windows = [
            Subscript(i + k, margin=b.random.randint(0, 2), last=highest(i, b.scope))
            if clamped
            else Subscript(i + k)
            for i, k in zip(reversed(free), reversed(summed), strict=False)
        ]
        sides = [[*free[: len(free) - len(windows)], *windows[::-1]], [*summed]]
    elements = []
    for side in sides:
        if b.chance(0.3):
            b.random.shuffle(side)
        elements.append(b.at(b.array(len(side[-3:]), written=False), *side[-3:]))
    return elements[0], elements[1]
