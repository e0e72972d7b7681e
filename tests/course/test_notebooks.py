"""What nbval does not notice about the stored notebooks."""

import re

import nbformat
import pytest

from amdgpu_lab.course.files import course_folder
from amdgpu_lab.course.marking import all_exercises
from tools.run_notebooks import WIDGET

FOLDER = course_folder("notebooks")
NOTEBOOKS = {path.stem: nbformat.read(path, as_version=4) for path in FOLDER.glob("*.ipynb")}
LESSONS = sorted(name for name in NOTEBOOKS if re.match(r"\d\d_(?!index)", name))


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


@pytest.mark.parametrize("name", sorted(NOTEBOOKS))
def test_its_links_lead_somewhere(name):
    prose = "\n".join(cell.source for cell in cells(name, "markdown"))
    targets = re.findall(r"\]\(([\w.]+\.ipynb)", prose)
    assert [target for target in targets if not (FOLDER / target).exists()] == []


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_is_in_the_index_and_sets_its_exercises(name):
    assert f"({name}.ipynb)" in NOTEBOOKS["00_index"].cells[0].source
    code = "\n".join(cell.source for cell in cells(name, "code"))
    exercises = [
        each for each in all_exercises() if each.lower().startswith(f"{name[3:].lower()}.")
    ]
    assert len(exercises) >= 3
    assert [each for each in exercises if f'"{each}"' not in code] == []
