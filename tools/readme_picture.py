"""Remakes docs/images/stepper.png from real JupyterLab.

Usage: python -m tools.readme_picture
"""

from __future__ import annotations

from pathlib import Path

from tools.browser import open_jupyterlab, open_page

PICTURE = Path(__file__).parents[1] / "docs/images/stepper.png"
SET_UP = """
import numpy as np
import amdgpu_lab as lab

lane = np.arange(64, dtype=np.int32)
buffers = [lab.buffer(100 * n + lane) for n in (1, 2, 3, 4)]
inputs = {"v[0:3]": lab.descriptors(buffers, (lane // 3) % 4), "v4": lane}
"""
CELL = 'lab.step(lab.simulate(lab.example("waterfall", "asm"), inputs))'

if __name__ == "__main__":
    with open_page(height=1300, scale=1.5) as page, open_jupyterlab(page) as jupyter:
        jupyter.run(SET_UP, CELL, "", "")
        stepper = jupyter.notebook.locator(".step")
        for step in 13, 25:
            stepper.get_by_label("Next iteration").dispatch_event("click")
            jupyter.notebook.locator(f'.step[data-step="{step}"]').wait_for()
        PICTURE.parent.mkdir(exist_ok=True)
        jupyter.notebook.locator(".jp-Cell").nth(1).screenshot(path=PICTURE)
