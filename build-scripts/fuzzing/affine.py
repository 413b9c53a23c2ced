"""Affine expressions over loop counters and sizes, and their extremes over a nest."""

from dataclasses import dataclass


class Affine:
    """A sum of named terms; the name "" holds the constant."""

    def __init__(self, terms: dict[str, int]) -> None:
        self.terms = {name: factor for name, factor in terms.items() if factor}

    @staticmethod
    def of(value: "Affine | int | str") -> "Affine":
        if isinstance(value, Affine):
            return value
        return Affine({"": value} if isinstance(value, int) else {value: 1})

    def __getitem__(self, name: str) -> int:
        return self.terms.get(name, 0)

    def __add__(self, other: "Affine | int") -> "Affine":
        that = Affine.of(other)
        return Affine(
            {name: self[name] + that[name] for name in self.terms | that.terms}
        )

    def __mul__(self, scale: int) -> "Affine":
        return Affine({name: factor * scale for name, factor in self.terms.items()})

    def __sub__(self, other: "Affine | int") -> "Affine":
        return self + other * -1

    def substitute(self, name: str, value: "Affine") -> "Affine":
        return self + (value - Affine.of(name)) * self[name] if self[name] else self

    def join(self, other: "Affine") -> "Affine":
        """No less than either, so long as no name is negative."""
        return Affine(
            {name: max(self[name], other[name]) for name in self.terms | other.terms}
        )

    def at(self, values: dict[str, int]) -> int:
        return sum(
            factor * values[name] if name else factor
            for name, factor in self.terms.items()
        )

    def text(self, suffix: str = "") -> str:
        """Adds before it subtracts, so that an unsigned sum does not wrap on the way."""

        def term(name: str, size: int) -> str:
            return (
                f"{size}{suffix}"
                if not name
                else name
                if size == 1
                else f"{size} * {name}"
            )

        terms = sorted(self.terms.items(), key=lambda item: not item[0])
        added = " + ".join(term(name, factor) for name, factor in terms if factor > 0)
        taken = "".join(
            f" - {term(name, -factor)}" for name, factor in terms if factor < 0
        )
        return (added or f"0{suffix}") + taken


@dataclass(frozen=True)
class Range:
    """The values of a counter: from `start` up to, but not including, `stop`."""

    counter: str
    start: Affine
    stop: Affine


# The loops around a statement, outermost first.
Scope = tuple[Range, ...]


def highest(value: Affine, scope: Scope) -> Affine:
    """An upper bound on `value` within the loops, in terms of sizes alone."""
    for loop in reversed(scope):
        if factor := value[loop.counter]:
            value = value.substitute(
                loop.counter, loop.stop - 1 if factor > 0 else loop.start
            )
    return value


def lowest(value: Affine, scope: Scope) -> Affine:
    return highest(value * -1, scope) * -1
