#!/usr/bin/env python3
"""Draws rate against size as SVG: plot.py RESULTS.json PLOT.svg, from yoke_bench_gpu's JSON."""

import json
import math
import sys
from pathlib import Path
from typing import Any

LINES = (
    ("pinned", "pinned memory (the limit)", "#999999"),
    ("yoke", "yoke, ordinary memory", "#0b6bcb"),
    ("cuMemcpy", "cuMemcpy, ordinary memory", "#d9730d"),
)
TICKS = {10: "1 KiB", 15: "32 KiB", 20: "1 MiB", 25: "32 MiB", 30: "1 GiB"}
WIDTH, HEIGHT, TOP = 340, 240, 36


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def panel(left: int, title: str, rows: dict[int, Any], top_rate: int) -> list[str]:
    def x(power: float) -> float:
        return left + (power - min(TICKS)) / (max(TICKS) - min(TICKS)) * WIDTH

    def y(rate: float) -> float:
        return TOP + HEIGHT * (1 - rate / top_rate)

    parts = [text(left + WIDTH / 2, TOP - 14, f"{title}, GB/s")]
    for rate in range(0, top_rate + 1, 10):
        parts.append(f'<path d="M{left} {y(rate):.0f}h{WIDTH}" stroke="#e4e4e4"/>')
        parts.append(text(left - 8, y(rate) + 4, str(rate), "end"))
    parts += [text(x(power), TOP + HEIGHT + 18, label) for power, label in TICKS.items()]
    for key, _, colour in LINES:
        points = " ".join(
            f"{x(math.log2(size)):.0f},{y(size / row[key] / 1e9):.0f}"
            for size, row in sorted(rows.items())
            if size >= 1 << min(TICKS)
        )
        parts.append(f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2.5"/>')
    return parts


def draw(results: list[Any]) -> str:
    panels = {
        title: {int(row["name"].split("/")[1]): row for row in results if row["name"].startswith(f"{title}/")}
        for title in ("upload", "download")
    }
    best = max(
        size / row[key] for rows in panels.values() for size, row in rows.items() for key, _, _ in LINES
    )
    parts = ['<rect width="820" height="336" fill="white"/>']
    for index, (title, rows) in enumerate(panels.items()):
        parts += panel(44 + 404 * index, title, rows, math.ceil(best / 1e10) * 10)
    for index, (_, label, colour) in enumerate(LINES):
        parts.append(f'<path d="M{70 + 240 * index} 316h24" stroke="{colour}" stroke-width="2.5"/>')
        parts.append(text(100 + 240 * index, 320, label, "start"))
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 820 336" font-family="sans-serif" font-size="13">'
    return "\n".join([head, *parts, "</svg>\n"])


if __name__ == "__main__":
    measured = [row for row in json.loads(Path(sys.argv[1]).read_text())["benchmarks"] if "pinned" in row]
    if measured:
        Path(sys.argv[2]).write_text(draw(measured))
