"""Reads each kind of rendered file with Pillow, which shares no code with our encoders.

Usage: decode.py EMBERFX_BINARY
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageSequence

EFFECT: Path = Path(__file__).parent.parent / "effects" / "fire.ron"
SIZE: tuple[int, int] = (90, 120)


def render(output: Path, *options: str) -> None:
    size: str = f"{SIZE[0]}x{SIZE[1]}"
    subprocess.run([sys.argv[1], "render", EFFECT, "-o", output, "--size", size, *options], check=True)


def check_picture(image: Image.Image, size: tuple[int, int]) -> None:
    assert image.size == size, image.size
    assert image.convert("RGB").getextrema()[0][1] == 255, "no flame"


def check_animation(path: Path) -> None:
    render(path, "--fps", "30", "--duration", "2")
    milliseconds: list[float] = []
    for frame in ImageSequence.Iterator(Image.open(path)):
        check_picture(frame, SIZE)
        milliseconds.append(frame.info["duration"])
    assert len(milliseconds) == 60 and abs(sum(milliseconds) - 2000) < 1, milliseconds
    assert Image.open(path).info["loop"] == 0


def main(folder: Path) -> None:
    for name in ("a.gif", "a.apng", "a.png"):
        check_animation(folder / name)

    render(folder / "still.png", "--time", "1")
    check_picture(Image.open(folder / "still.png"), SIZE)

    render(folder / "frame-{}.png", "--fps", "10", "--duration", "1")
    frames: list[Path] = sorted(folder.glob("frame-*.png"))
    assert len(frames) == 10, frames
    for path in frames:
        check_picture(Image.open(path), SIZE)

    render(folder / "sheet.png", "--sheet", "--fps", "10", "--duration", "1")
    atlas: dict = json.loads((folder / "sheet.json").read_text())
    sheet: Image.Image = Image.open(folder / "sheet.png")
    check_picture(sheet, (atlas["meta"]["size"]["w"], atlas["meta"]["size"]["h"]))
    for entry, path in zip(atlas["frames"].values(), frames, strict=True):
        x, y, w, h = (entry["frame"][key] for key in "xywh")
        assert sheet.crop((x, y, x + w, y + h)).tobytes() == Image.open(path).tobytes(), path
        assert entry["duration"] == 100
    print("Pillow read every kind of output.")


with tempfile.TemporaryDirectory() as scratch:
    main(Path(scratch))
