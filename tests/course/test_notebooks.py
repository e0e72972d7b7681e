"""What nbval does not notice about the stored notebooks."""

import nbformat
import pytest

from amdgpu_lab.course.files import course_folder
from tools.run_notebooks import WIDGET

FOLDER = course_folder("notebooks")
NOTEBOOKS = {path.stem: nbformat.read(path, as_version=4) for path in FOLDER.glob("*.ipynb")}


def cells(name, kind):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == kind]


@pytest.mark.parametrize("name", sorted(NOTEBOOKS))
def test_every_cell_was_run_once_and_in_order(name):
    counts = [cell.execution_count for cell in cells(name, "code")]
    assert counts == list(range(1, len(counts) + 1)), "run: make notebooks"


@pytest.mark.parametrize("name", sorted(NOTEBOOKS))
def test_it_reads_with_no_kernel(name):
    assert "widgets" not in NOTEBOOKS[name].metadata
    for output in (output for cell in cells(name, "code") for output in cell.outputs):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert WIDGET not in output.get("data", {})
