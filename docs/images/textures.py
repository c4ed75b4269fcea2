"""Paints the flipbooks in effects/textures. Needs Pillow; run it from the top of the repository."""

from collections.abc import Callable
from math import cos, hypot, pi, sin, tau

from PIL import Image

Pixel = tuple[int, int, int, int]
CLEAR: Pixel = (0, 0, 0, 0)
# From the flame's edge to its heart.
HEAT: list[Pixel] = [(200, 40, 10, 0), (235, 80, 15, 200), (255, 140, 25, 255), (255, 200, 70, 255), (255, 245, 190, 255)]


def flame(x: float, y: float, phase: float) -> Pixel:
    """Three tongues, bent by waves that climb a whole number of times in one loop."""
    up: float = (0.92 - y) / 0.9
    heat: float = 0.0
    for lean, height, width, shift in ((0.0, 0.95, 0.3, 0.0), (-0.2, 0.66, 0.2, 0.37), (0.2, 0.72, 0.2, 0.71)):
        rise: float = up / (height * (0.9 + 0.1 * sin(tau * (2 * phase + shift))))
        if not 0 < rise < 1:
            continue
        sway: float = 0.1 * sin(tau * (1.1 * up - phase + shift)) + 0.04 * sin(tau * (2.6 * up - 2 * phase + 2 * shift))
        middle: float = 0.5 + lean * rise**0.6 + sway * rise
        bulge: float = 1 + 0.16 * sin(tau * (1.9 * up - 2 * phase + shift)) * rise**0.5
        half: float = width * 2.3 * rise**0.45 * (1 - rise) ** 1.1 * bulge
        inside: float = max(0.0, 1 - ((x - middle) / half) ** 2)
        across: float = min(1.0, inside * half / 0.1) * (0.35 + 0.65 * inside)
        along: float = (1 - 0.75 * rise) * min(1.0, rise * 7)
        heat = max(heat, 1.2 * across * along * (width / 0.3) ** 0.6)
    at: float = max(0.0, min(heat, 0.999)) * (len(HEAT) - 1)
    low, high = HEAT[int(at)], HEAT[int(at) + 1]
    red, green, blue, alpha = (round(a + (b - a) * (at % 1)) for a, b in zip(low, high))
    return (red, green, blue, alpha) if alpha else CLEAR


def coin(x: float, y: float, phase: float) -> Pixel:
    """Half a turn of a coin, whose two faces are alike."""
    facing: float = abs(cos(pi * phase))
    across, down = (x - 0.5) / (0.12 + 0.38 * facing), (y - 0.5) / 0.5
    distance: float = hypot(across, down)
    if distance > 1:
        return CLEAR
    if distance > 0.8:
        return (255, 236, 150, 255) if across + down < -0.3 else (190, 110, 20, 255)
    is_stamp: bool = facing > 0.5 and abs(across) < 0.2 and abs(down) < 0.45
    return (215, 135, 25, 255) if is_stamp else (255, 200, 50, 255)


def flipbook(name: str, paint: Callable[[float, float, float], Pixel], cell: tuple[int, int], grid: tuple[int, int]) -> None:
    (width, height), (columns, rows) = cell, grid
    sheet: Image.Image = Image.new("RGBA", (width * columns, height * rows))
    for y in range(sheet.height):
        for x in range(sheet.width):
            frame: int = y // height * columns + x // width
            sheet.putpixel((x, y), paint((x % width + 0.5) / width, (y % height + 0.5) / height, frame / (columns * rows)))
    sheet.save(f"effects/textures/{name}.png", optimize=True)


flipbook("flame", flame, (64, 112), (6, 4))
flipbook("coin", coin, (12, 12), (8, 1))
