"""Runs notebooks in real JupyterLab, 1280 pixels wide, and saves pictures of them in both themes.

Usage: python -m tools.screenshot FOLDER NOTEBOOK... [--stored]
"""

from __future__ import annotations

import argparse
import io
from pathlib import Path

from PIL import Image

from tools.browser import JupyterLab, open_jupyterlab, open_page

SLICE = 1600  # The height of one picture, in pixels.


def photograph(lab: JupyterLab, stem: Path) -> None:
    """Save the open notebook in slices, with the light theme left and the dark theme right."""
    cells = lab.notebook.locator(".jp-WindowedPanel-viewport")
    lab.page.wait_for_timeout(1500)  # Widgets paint after their cells have finished.
    height = cells.evaluate("cells => cells.scrollHeight")
    lab.page.set_viewport_size({"width": 1280, "height": height + 400})
    pictures = []
    for theme in ("light", "dark"):
        lab.set_theme(theme)
        pictures.append(Image.open(io.BytesIO(cells.screenshot())))
    lab.page.set_viewport_size({"width": 1280, "height": 900})
    width, height = pictures[0].size
    for number, top in enumerate(range(0, height, SLICE), 1):
        both = Image.new("RGB", (2 * width, min(SLICE, height - top)))
        for side, picture in enumerate(pictures):
            both.paste(picture, (side * width, -top))
        both.save(path := f"{stem}-{number}.png")
        print(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("notebooks", type=Path, nargs="+")
    parser.add_argument("--stored", action="store_true", help="show the outputs without running")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    with open_page() as page, open_jupyterlab(page) as lab:
        for notebook in options.notebooks:
            lab.open(notebook)
            if not options.stored:
                lab.run_all()
                for choice in lab.notebook.get_by_label("Just show me").all():
                    choice.check()
            photograph(lab, options.folder / notebook.stem)


if __name__ == "__main__":
    main()
