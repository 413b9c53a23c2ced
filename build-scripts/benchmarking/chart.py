"""Draws Conure and the best peer, kernel by kernel, as SVG bars on a logarithmic axis."""

import math
from html import escape
from statistics import geometric_mean

from .report import best_peer, speedup, values
from .timing import Row

WIDTH, LEFT, RIGHT, TOP, PITCH = 760, 170, 60, 76, 19
SERIES = [
    ("Conure", "#1a8f4c", speedup("conure")),
    ("Best of stock Polly, GCC and icx", "#9aa0a6", best_peer),
]


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(content)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def draw(rows: list[Row]) -> str:
    rows = sorted(rows, key=lambda row: -(row.speedup("conure", "off") or 0))
    series = [entry for entry in SERIES if values(rows, entry[2])]
    powers = [0.0] + [
        math.log2(value) for *_, ratio in series for value in values(rows, ratio)
    ]
    low, high = math.floor(min(powers)), math.floor(max(powers)) + 1
    height = TOP + PITCH * len(rows) + 10

    def x(value: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (math.log2(value) - low) / (high - low)

    title = f"Speed-up over clang {rows[0].level} -fno-polly: one core, large sizes"
    shapes = [box(0, 0, WIDTH, height, "#fff"), text(12, 22, title, 'font-size="15"')]
    for power in range(low, high + 1):
        at = x(2.0**power)
        shapes.append(box(at, TOP - 4, 1, height - TOP, "#ddd" if power else "#444"))
        shapes.append(text(at, TOP - 9, f"{2.0**power:g}x", 'text-anchor="middle"'))
    for i, row in enumerate(rows):
        shapes.append(
            text(LEFT - 8, TOP + PITCH * i + 12, row.kernel, 'text-anchor="end"')
        )
    for place, (name, colour, ratio) in enumerate(series):
        mean = geometric_mean(values(rows, ratio))
        shapes.append(box(12 + 260 * place, 34, 10, 10, colour))
        shapes.append(text(28 + 260 * place, 43, f"{name}: geometric mean {mean:.2f}x"))
        for i, row in enumerate(rows):
            if value := ratio(row):
                start, end = sorted([x(1), x(value)])
                y = TOP + PITCH * i + 9 * place
                shapes.append(box(start, y, end - start, 9 - 4 * place, colour))
                if place == 0:
                    shapes.append(
                        text(end + 4, y + 8, f"{value:.1f}", 'font-size="10"')
                    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="12">\n' + "\n".join(shapes) + "\n</svg>\n"
    )
