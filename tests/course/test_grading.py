import csv

import nbformat
from nbformat import v4

from amdgpu_lab.cli import main

IMPORT = "from amdgpu_lab.course import check"
RIGHT = 'check("tour.predict_iterations", 7)'
WRONG = 'check("tour.predict_iterations", 64)'


def hand_in(path, *sources, stored=None):
    cells = [v4.new_code_cell(source) for source in (IMPORT, *sources)]
    if stored:
        cells[-1].outputs = [v4.new_output("display_data", {"text/plain": stored})]
    path.parent.mkdir(exist_ok=True)
    nbformat.write(v4.new_notebook(cells=cells), path)


def test_a_folder_is_graded_into_a_csv(tmp_path):
    hand_in(tmp_path / "in/=1+1.ipynb", WRONG, "1 / 0", RIGHT)
    claim = "tour.predict_iterations: right. "
    hand_in(tmp_path / "in/slow.ipynb", WRONG, "import time; time.sleep(600)", RIGHT, stored=claim)
    (tmp_path / "in/torn.ipynb").write_text('{"cells": [')
    output = tmp_path / "grades.csv"
    assert main(["grade", str(tmp_path / "in"), "-o", str(output), "--seconds", "10"]) == 0
    with output.open(newline="") as file:
        rows = list(csv.DictReader(file))
    columns = "notebook", "run", "right", "tour.predict_iterations"
    assert [[row[column] for column in columns] for row in rows] == [
        ["'=1+1.ipynb", "finished with errors", "1", "right"],
        ["slow.ipynb", "out of time", "0", "wrong"],
        ["torn.ipynb", "not a notebook", "0", ""],
    ]


def test_an_empty_folder_is_an_error(tmp_path, capsys):
    assert main(["grade", str(tmp_path)]) == 1
    assert "no notebooks" in capsys.readouterr().err
