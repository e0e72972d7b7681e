"""`lab.compare` and `amdgpu-lab compare`."""

import json
import re

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.cli import main
from amdgpu_lab.views.allocation.builds import builds_html

SPILL = "buffer_store_dword v1, off, s[0:3], s32"
OLD = """f:
  v_mov_b32 v1, 2.0
  s_mov_b32 s4, 0
outer:
  s_mov_b32 s5, 0
inner:
  s_add_u32 s5, s5, 1
  s_cmp_lt_u32 s5, 2
  s_cbranch_scc1 inner
  s_add_u32 s4, s4, 1
  s_cmp_lt_u32 s4, 2
  s_cbranch_scc1 outer
  v_mul_f32 v0, v1, v0
  s_setpc_b64 s[30:31]
"""
NEW = f"""f:
  v_mov_b32 v1, 2.0
  {SPILL} ; 4-byte Folded Spill
again:
  buffer_load_dword v99, off, s[0:3], s32 ; 4-byte Folded Reload
  buffer_load_dword v98, off, s[0:3], s32 ; 4-byte Folded Reload
  s_waitcnt vmcnt(0)
  s_cbranch_execz again
  v_mul_f32 v0, v99, v0
  s_setpc_b64 s[30:31]
"""
X = {"v0": np.arange(64, dtype=np.float32)}


def read(text):
    return lab.parse(text, mcpu="gfx900")


def compare(old=OLD, new=NEW, *inputs, **options):
    return lab.compare(read(old), read(new), *inputs, **options)


def test_the_report():
    found = compare(OLD, NEW, X, require=["no spills", "sgprs <= before", "scratch < 9"])
    assert repr(found) == REPORT
    html = builds_html(found)
    assert '<b class="lab-bad">-8</b>' in html
    assert '<b class="lab-good">-3</b>' in html


REPORT = """\
f on gfx900 (wave64)
                           before    after   change
VGPRs                           2      100      +98
AGPRs                           0        0
SGPRs                          36       37       +1
spill stores                    0        1       +1
spill reloads                   0        2       +2
scratch bytes per lane          0        ?
LDS bytes                       0        0
waves per SIMD                 10        2       -8
instructions                   11        8       -3
occupancy was limited by nothing, and is limited by VGPRs
whole function:
  VALU                          2        2
  SALU                          6        0       -6
  branch                        3        2       -1
  wait                          0        1       +1
  spill                         0        3       +3
loop of depth 1 at line 5 of the code:
  SALU                          3        0       -3
  branch                        1        1
  wait                          0        1       +1
  spill                         0        2       +2
loop of depth 2 at line 7 of the code, only before:
  SALU                          2        0       -2
  branch                        1        0       -1
results: same: they agree on these inputs; v0 is taken to hold the result; `observe` can name others
no spills: BROKEN (spill stores: 1)
sgprs <= before: BROKEN (SGPRs: 37, against 36 before)
scratch < 9: cannot tell (the assembly does not show its scratch bytes per lane)"""


@pytest.mark.parametrize(
    ("limit", "verdict"),
    [
        ("no spills", "failed"),
        ("No-LDS", "ok"),
        ("vgprs<=100", "ok"),
        ("vgprs<=101", "ok"),
        ("vgprs<=99", "failed"),
        ("vgprs < 100", "failed"),
        ("vgprs >= 100", "ok"),
        ("vgprs > 100", "failed"),
        ("vgprs == 100", "ok"),
        ("occupancy >= before", "failed"),
        ("instructions < before", "ok"),
        ("no scratch", "cannot tell"),
    ],
)
def test_limits(limit, verdict):
    found = compare(require=limit)
    assert (found.verdict, found.ok) == (verdict, verdict == "ok")
    assert found.results.verdict == "not run"


def test_a_limit_on_a_figure_that_the_first_build_hides():
    assert compare(NEW, OLD, require="scratch <= before").verdict == "cannot tell"


DESCRIPTOR = ".amdhsa_kernel f\n.amdhsa_private_segment_fixed_size {}\n.end_amdhsa_kernel\n"
METADATA = (
    ".amdgpu_metadata\n---\namdhsa.kernels:\n  - .name: f\n    .symbol: f.kd\n"
    "    .vgpr_spill_count: {}\n...\n.end_amdgpu_metadata\n"
)


@pytest.mark.parametrize(
    ("rest", "spills"),
    [
        ("", None),
        ("; ScratchSize: 4", 0),
        (DESCRIPTOR.format(0), 0),
        (DESCRIPTOR.format(4), None),
        (DESCRIPTOR.format(4) + METADATA.format(0), 0),
        (DESCRIPTOR.format(4) + METADATA.format(1) + "; ScratchSize: 4", None),
    ],
)
def test_without_comments_a_store_to_scratch_may_be_a_spill(rest, spills):
    figures = compare(OLD, f"f:\n{SPILL}\ns_endpgm\n{rest}").after.figures
    assert (figures["spills"], figures["reloads"]) == (spills, spills)


def test_results():
    def results(constant, tolerance=0.0, old=OLD):
        return compare(old, NEW.replace("2.0", constant), X, tolerance=tolerance)

    assert results("2.0").ok
    assert results("4.0").verdict == "failed"
    assert results("4.0").results.difference.lanes == tuple(range(1, 64))
    broken = OLD.replace("v_mul_f32 v0, v1, v0", "s_trap 2")
    assert results("2.0", old=broken).results.reason.startswith("the first build does not run")
    assert results("2.0", old=broken).verdict == "cannot tell"
    odd = results("2.0\ns_rfe_b64 vcc").results
    assert (odd.verdict, odd.reason[:29]) == ("cannot tell", "the second build does not run")


def test_floats_may_differ_by_a_tolerance_and_integers_may_not():
    def verdict(dtype, tolerance):
        code = "f:\nv_mov_b32 v0, {}\nglobal_store_dword v[2:3], v0, off\ns_setpc_b64 s[30:31]"
        inputs = {"v[2:3]": lab.buffer(np.zeros(1, dtype))}
        builds = code.format(1e-9), code.format(1.001e-9)
        return compare(*builds, inputs, tolerance=tolerance).results.verdict

    assert verdict(np.float32, 2e-3) == "same"
    assert verdict(np.float32, 5e-4) == verdict(np.uint32, 2e-3) == "different"


def test_a_slower_algorithm_is_no_difference():
    assert compare(NEW, OLD.replace("s5, 2", "s5, 2000"), X).results.verdict == "same"


def test_which_function():
    two = OLD + NEW.replace("f:", "g:")
    assert compare(NEW.replace("f:", "g:"), two).after.function.name == "g"
    assert compare(two, two, function="g").before.function.name == "g"
    assert "f on gfx900 (wave64), against h on" in repr(compare(OLD, NEW.replace("f:", "h:")))
    assert compare(two + "k:\ns_endpgm", OLD).before.function.name == "k"
    with pytest.raises(lab.LabError, match="name one of f, g"):
        compare(two, two)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"require": "few spills"}, "cannot read the limit"),
        ({"require": "vgpr < 9"}, "did you mean vgprs"),
        ({"tolerance": -0.5}, "a share from 0"),
        ({"tolerance": 1}, "a share from 0"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(lab.LabError, match=message):
        compare(**options)


def test_what_is_not_a_build():
    with pytest.raises(lab.LabError, match="not its text"):
        lab.compare(OLD, NEW)
    with pytest.raises(lab.LabError, match="is virtual"):
        lab.compare(*[lab.example("waterfall", "isel")] * 2)


def test_the_command(tmp_path, capsys):
    for name, text in ("old.s", OLD), ("new.s", NEW):
        (tmp_path / name).write_text(text)
    command = ["compare", str(tmp_path / "old.s"), str(tmp_path / "new.s"), "--mcpu", "gfx900"]
    assert main([*command, "v0=f32[64]=range", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["results"]["verdict"], report["after"]["limited_by"]) == ("same", ["VGPRs"])
    assert [loop["depth"] for loop in report["before"]["loops"]] == [1, 2]
    assert main([*command, "--require", "no spills"]) == 1
    assert main([*command, "--require", "no scratch"]) == 2


@pytest.mark.needs("clang-22", "llc-22")
def test_the_figures_are_those_that_llc_prints(tmp_path):
    source = """__attribute__((amdgpu_num_vgpr(%d), reqd_work_group_size(64, 1, 1)))
    kernel void k(volatile global float *x, int n) {
      local float shared[64];
      float a[32];
      for (int j = 0; j < 32; j++) a[j] = x[get_local_id(0) + 64 * j];
      for (int t = 0; t < n; t++) shared[get_local_id(0)] = x[t];
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int j = 0; j < 32; j++) x[get_local_id(0)] = a[31 - j] + shared[j];
    }"""
    (tmp_path / "roomy.cl").write_text(source % 128)
    tight = lab.compile(source % 24, mcpu="gfx900", clang_flags=["-g"])
    inputs = [np.arange(2048, dtype=np.float32), 2]
    sizes = {"global_size": 64, "local_size": 64}
    found = lab.compare(tmp_path / "roomy.cl", tight, inputs, **sizes, mcpu="gfx900")
    assert found.results.verdict == "same"
    text = tight.source.text
    names = {"vgprs": "NumVgprs", "sgprs": "TotalNumSgprs", "scratch": "ScratchSize"}
    for figure, name in (names | {"lds": "LDSByteSize", "occupancy": "Occupancy"}).items():
        assert found.after.figures[figure] == int(re.search(rf"; {name}: (\d+)", text)[1])
    assert found.after.figures["spills"] == text.count("Folded Spill") > 0
    assert found.before.figures["spills"] == 0
    assert found.after.loops[0].source == "line 6"
    for stage in "post-ra", "framed":
        early = lab.compile(source % 24, stage, mcpu="gfx900")
        figures = lab.compare(early, early).after.figures
        assert 0 <= found.after.figures["scratch"] - figures["scratch"] <= 4
        assert figures["spills"] == found.after.figures["spills"]


def test_a_limit_that_holds_says_so():
    assert repr(compare(require=["vgprs <= 100"])).endswith("vgprs <= 100: holds (VGPRs: 100)")


def test_mir_shows_its_spills_without_comments():
    function = lab.parse("S_NOP 0", mcpu="gfx900")
    assert lab.compare(function, function).after.figures["spills"] == 0
