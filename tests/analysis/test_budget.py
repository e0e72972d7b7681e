import re

import pytest
from oracle import llc, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.analysis.budget import budget, reserved_units, with_budget
from amdgpu_lab.analysis.resources import occupancy_of, register_counts
from amdgpu_lab.target import reg_class, subtarget
from amdgpu_lab.target.occupancy import occupancy

TARGETS = "gfx700", "gfx803", "gfx900", "gfx908", "gfx942", "gfx1010", "gfx1030", "gfx1100"
ATTRIBUTES = [
    "",
    '"amdgpu-waves-per-eu"="8"',
    '"amdgpu-waves-per-eu"="1,2" "amdgpu-flat-work-group-size"="1,64" "amdgpu-num-vgpr"="40"',
    '"amdgpu-waves-per-eu"="5,5" "amdgpu-num-sgpr"="30"',
    '"amdgpu-num-vgpr"="24" "amdgpu-num-sgpr"="40" "amdgpu-no-flat-scratch-init"',
    '"amdgpu-flat-work-group-size"="1,256" "amdgpu-agpr-alloc"="30"',
    '"amdgpu-lds-size"="40000" "amdgpu-waves-per-eu"="99"',
]


def hungry(name, classes):
    """A function with more values of each class than any target has registers."""
    names = [f"%{n}:{each}" for n, each in enumerate(each for each in classes for _ in range(270))]
    code = [f"S_NOP 0, implicit-def {each}" for each in names]
    code += [f"S_NOP 0, implicit {each}" for each in names]
    body = "\n    ".join(["bb.0:", *code])
    return f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  {body}\n...\n"


@needs_llc
@pytest.mark.parametrize("mcpu", TARGETS)
def test_llc_hands_out_exactly_the_registers_that_are_not_reserved(mcpu):
    classes = ["sgpr_32", "vgpr_32", *["agpr_32"] * subtarget(mcpu).has("mai-insts")]
    ir = [f"define amdgpu_kernel void @f{n}() {a} {{ ret void }}" for n, a in enumerate(ATTRIBUTES)]
    functions = "".join(hungry(f"f{n}", classes) for n in range(len(ir)))
    header = "--- |\n  " + "\n  ".join(ir) + "\n...\n"
    allocated = llc(header + functions, "-run-pass=greedy,virtregrewriter", mcpu=mcpu)
    empty = "".join(hungry(f"f{n}", []) for n in range(len(ir)))
    bodies = re.findall(r"^body:(?s:.*?)^\.\.\.$", allocated, re.M)
    for function, body in zip(lab.parse(header + empty, mcpu=mcpu), bodies, strict=True):
        reserved = reserved_units(function)
        members = (each for name in classes for each in reg_class(name).members)
        ours = {str(each) for each in members if not each.units & reserved}
        assert ours == set(re.findall(r"\$[sva]gpr\d+", body)), function.signature.attributes


def kernel(number, vgprs, sgprs, lds, sizes):
    """Names its highest registers in real instructions, so that the listing shows them."""
    code = f"v_mov_b32 v{vgprs - 1}, s{sgprs - 1}"
    uses_lds = f"store volatile i8 0, ptr addrspace(3) @lds{number}" if lds else ""
    return f"""
        @lds{number} = addrspace(3) global [{lds or 1} x i8] poison
        define amdgpu_kernel void @k{number}() "amdgpu-flat-work-group-size"="{sizes}"
            "amdgpu-no-flat-scratch-init" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" {{
          call void asm sideeffect "{code}", "~{{v{vgprs - 1}}},~{{s{sgprs - 1}}}"()
          {uses_lds}
          ret void
        }}"""


@needs_llc
@pytest.mark.parametrize("mcpu", ["gfx900", "gfx942", "gfx1030", "gfx1100"])
def test_counts_and_occupancy_equal_the_comments_of_llc(mcpu):
    shapes = [(vgprs, 20, 0, "1,256") for vgprs in (24, 25, 64, 65, 97, 129, 256)]
    shapes += [(8, sgprs, 0, "1,256") for sgprs in (74, 77, 85, 97)]
    shapes += [(8, 20, lds, f"1,{size}") for lds in (0, 5000, 33000) for size in (64, 192, 1024)]
    ir = "".join(kernel(number, *shape) for number, shape in enumerate(shapes))
    listing = llc(ir, mcpu=mcpu, language="ir")
    comments = listing.split("; Kernel info:")[1:]
    for function, comment in zip(lab.parse(listing), comments, strict=True):
        stated = {key: int(value) for key, value in re.findall(r"; (\w+): (\d+)", comment)}
        counts = register_counts(function)
        assert (counts.sgprs, counts.vgprs) == (stated["TotalNumSgprs"], stated["NumVgprs"])
        assert occupancy_of(function).waves == stated["Occupancy"], function.name


@pytest.mark.parametrize("mcpu", ["gfx900", "gfx942", "gfx1100"])
@pytest.mark.parametrize("needs", [{"vgprs": 130}, {"sgprs": 102}, {"lds": 40000, "vgprs": 250}])
def test_the_saving_that_gains_a_wave_is_enough_and_none_of_it_is_spare(mcpu, needs):
    def after_saving(savings):
        left = {key: number - savings.get(key, 0) for key, number in needs.items()}
        return occupancy(subtarget(mcpu), **left, group_sizes=(256, 256))

    now = after_saving({})
    savings = {name.lower(): number for name, number in now.to_gain_a_wave.items()}
    assert set(now.to_gain_a_wave) == set(now.limited_by)
    assert after_saving(savings).waves > now.waves or now.waves == now.max_waves
    for key in savings:
        assert after_saving(savings | {key: savings[key] - 1}).waves == now.waves


def test_occupancy_reads_as_a_sentence():
    found = occupancy(subtarget("gfx900"), vgprs=70, sgprs=30)
    assert repr(found) == "3 of 10 waves, limited by VGPRs; one more needs 6 VGPRs fewer"


def test_a_budget_can_be_set_without_touching_the_original():
    function = lab.parse(hungry("f", []), mcpu="gfx900")[0]
    tight = with_budget(with_budget(function, vgprs=40, sgprs=48), vgprs=12)
    assert (budget(tight).vgprs, budget(tight).sgprs) == (12, 44)
    assert budget(lab.parse(tight.to_mir(), mcpu="gfx900")[0]) == budget(tight)
    assert budget(function).vgprs == 64
    with pytest.raises(lab.LabError, match="whole number"):
        with_budget(function, vgprs=0)


def test_virtual_registers_cannot_be_counted():
    with pytest.raises(lab.LabError, match="%0 is virtual"):
        register_counts(lab.parse(hungry("f", ["vgpr_32"]), mcpu="gfx900")[0])
