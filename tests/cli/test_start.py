import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from amdgpu_lab.cli import main, start

ROOT = Path(__file__).parents[2]


def test_copies_every_notebook_and_the_data(tmp_path):
    assert main(["start", str(tmp_path / "new"), "--copy-only"]) == 0
    shipped = {path.name for path in (ROOT / "notebooks").glob("*.ipynb")}
    assert {path.name for path in (tmp_path / "new").glob("*.ipynb")} == shipped
    assert (tmp_path / "new/data/waterfall/example.toml").exists()


def test_keeps_a_changed_file_and_brings_back_a_deleted_one(tmp_path, capsys):
    main(["start", str(tmp_path), "--copy-only"])
    (tmp_path / "01_tour.ipynb").write_text("my work")
    (tmp_path / "00_index.ipynb").unlink()
    main(["start", str(tmp_path), "--copy-only"])
    assert (tmp_path / "01_tour.ipynb").read_text() == "my work"
    assert (tmp_path / "00_index.ipynb").exists()
    assert capsys.readouterr().out.count("Kept your") == 1


def test_a_folder_that_cannot_be_made_is_a_plain_error(tmp_path, capsys):
    (tmp_path / "file").write_text("")
    assert main(["start", str(tmp_path / "file"), "--copy-only"]) == 1
    assert capsys.readouterr().err.startswith("amdgpu-lab: error:")


def test_the_wheel_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    program = (
        "import amdgpu_lab as lab, amdgpu_lab.cli as cli;"
        "cli.main(['start', 'course', '--copy-only']);"
        "print(lab.__file__, len(lab.step(lab.simulate(lab.example('scale_add')))._esm) > 0)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=site, text=True)
    assert f"{site / 'amdgpu_lab/__init__.py'} True" in output
    assert (site / "course/01_tour.ipynb").exists()


def test_only_the_lessons_as_shipped_are_trusted(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    start.trust_lessons()
    lesson = nbformat.read(ROOT / "notebooks/01_tour.ipynb", as_version=4)
    assert NotebookNotary().check_signature(lesson)
    lesson.cells[0].source += "!"
    assert not NotebookNotary().check_signature(lesson)
