import pytest
from IPython.core.interactiveshell import InteractiveShell

import amdgpu_lab as lab
from amdgpu_lab.course.examples import example_source
from amdgpu_lab.magics import register_magics


@pytest.fixture
def shell():
    shell = InteractiveShell.instance()
    register_magics(shell)
    yield shell
    InteractiveShell.clear_instance()


def test_amdgcn_keeps_the_function_in_a_variable(shell):
    shown = shell.run_cell_magic("amdgcn", "code --mcpu gfx1030  # wave32", "v_mov_b32 v0, 1")
    assert shown is shell.user_ns["code"]
    assert (shown.entry.first.name, shown.subtarget.cpu) == ("V_MOV_B32_e32", "gfx1030")


def test_mir_can_be_quiet(shell):
    assert shell.run_cell_magic("mir", "code -q", "bb.0:\n  S_ENDPGM 0") is None
    assert shell.user_ns["code"].entry.first.name == "S_ENDPGM"


@pytest.mark.needs("clang-22", "llc-22")
def test_opencl_gives_the_kernel_rather_than_its_helper(shell):
    source = """__attribute__((noinline)) int helper(int x) { return x * N; }
    kernel void main_kernel(global int *x) { x[0] = helper(x[1]); }"""
    kernel = shell.run_cell_magic("opencl", "--stage isel -D N=77", source)
    assert (kernel.name, kernel.language) == ("main_kernel", "mir")
    assert " 77" in str(kernel.module["helper"])


def test_a_shipped_example_needs_no_compiler(shell, monkeypatch, tmp_path):
    monkeypatch.setenv("AMDGPU_LAB_LLVM", str(tmp_path))
    source = example_source("waterfall").read_text()
    assert str(shell.run_cell_magic("llvm", "", source)) == str(lab.example("waterfall", "asm"))
    with pytest.raises(lab.LabError, match="no clang or llc"):
        shell.run_cell_magic("llvm", "", source + "; edited")


@pytest.mark.parametrize(
    ("line", "words"),
    [("--stage isel", "usage: %%mir"), ("2x", "name of a variable"), ("'", "quot")],
)
def test_bad_arguments(shell, line, words):
    with pytest.raises(lab.LabError, match=words):
        shell.run_cell_magic("mir", line, "bb.0:")
