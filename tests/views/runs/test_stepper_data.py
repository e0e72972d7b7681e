"""What the stepper sends to the browser."""

import json

import numpy as np
import pytest
import traitlets
from views.samples import calling_run, counting_run, waterfall_run

import amdgpu_lab as lab
from amdgpu_lab.sim.runtime.readings import float_reading
from amdgpu_lab.views.runs.stepper.masks import mask_operands
from amdgpu_lab.views.runs.stepper.windows import WINDOW, Windows


def values_at(windows, step):
    window = windows[step // WINDOW]
    values = dict(window["values"])
    for record in window["steps"][: step % WINDOW + 1]:
        values |= record["writes"]
    return values


@pytest.mark.parametrize("trips", [1, 24, 25, 26, 50, 74, 75])
def test_any_step_can_be_rebuilt_from_its_window_alone(trips):
    values = values_at(Windows(counting_run(75)), 1 + 4 * trips)
    assert values["s0"] == [trips]
    assert values["v0"] == [trips * (trips + 1) // 2 + lane for lane in range(64)]


def test_a_long_run_is_not_sent_whole():
    short, long = (lab.step(counting_run(trips)) for trips in (500, 5000))
    sizes = [len(json.dumps(widget.get_state())) for widget in (short, long)]
    assert sizes[1] < 1.05 * sizes[0]
    with pytest.raises(lab.LabError, match="20,000"):
        long.to_html()


@pytest.mark.parametrize("mcpu", ["gfx900", "gfx1030"])
@pytest.mark.parametrize("name", ["waterfall", "waterfall_in_branch"])
@pytest.mark.parametrize("stage", ["after-si-fix-sgpr-copies", "asm", "post-ra-O0", "asm-O0"])
def test_stepping_by_iteration_lands_on_each_group_of_lanes(stage, name, mcpu):
    trace = waterfall_run([2, 0, 0, 1], stage, name, mcpu)
    windows, step, seen = Windows(trace), 0, []
    while step := windows.find(step, 1, None):
        window = windows[step // WINDOW]
        record = window["steps"][step % WINDOW]
        iteration = window["iterations"][str(record["iteration"])]
        assert record["isStop"]
        assert record["execAfter"] == iteration["served"]
        assert iteration["servedIn"][:4] == [1, 2, 2, 3]
        seen.append((iteration["lane"], iteration["served"][-1], iteration["left"][-1]))
    assert seen == [(0, "1", "e"), (1, "6", "8"), (3, "8", "0")]


def test_breakpoints_are_found_in_both_directions():
    windows = Windows(counting_run(100))
    assert windows.find(0, 1, [5]) == 3
    assert windows.find(3, 1, [5]) == 7
    assert windows.find(300, -1, [2]) == 1
    assert windows.find(1, 1, [2]) is None
    assert windows.find(1, 1, []) is None


def test_the_kernel_tells_two_functions_lines_apart():
    windows = Windows(calling_run())
    assert [windows.find(0, 1, [2]), windows.find(1, 1, [2])] == [1, None]
    assert windows.find(0, 1, ["twice:2"]) == 5


@pytest.mark.parametrize(
    ("mcpu", "text", "readings"),
    [
        ("gfx900", "v_ldexp_f16 v0, v1, v2", "half.low half.low -"),
        (
            "gfx900",
            "v_fma_f16 v0, v1, v2, v3 op_sel:[1,0,0,1]",
            "half.high half.high half.low half.low",
        ),
        ("gfx906", "v_fma_mix_f32 v0, v1, v2, v3 op_sel_hi:[0,1,0]", "float float half.low float"),
        ("gfx906", "v_dot2_f32_f16 v0, v1, v2, v3", "float half half float"),
        ("gfx900", "v_cvt_pkrtz_f16_f32 v0, v1, v2", "half float float"),
        ("gfx900", "v_cvt_pknorm_i16_f32 v0, v1, v2", "- float float"),
        ("gfx900", "v_mul_f32 v0, v1, v2", "float float float"),
        ("gfx900", "v_cvt_f32_ubyte0_dpp v0, v1 row_shl:1", "float - -"),
        ("gfx90a", "v_mfma_f32_4x4x4f16 v[0:3], v[4:5], v[6:7], v[0:3]", "float half half float"),
        ("gfx90a", "v_mfma_f32_4x4x2bf16 v[0:3], v4, v5, 0", "float bfloat bfloat"),
        ("gfx942", "v_mfma_f32_16x16x32_fp8_bf8 v[0:3], v[4:5], v[6:7], 0", "float - -"),
        ("gfx900", "v_cmp_class_f32_e64 s[0:1], v1, v2", "- float -"),
        ("gfx950", "v_cvt_f32_bf16 v0, v1", "float bfloat.low"),
        ("gfx942", "v_cvt_pk_f32_fp8 v[0:1], v2", "float -"),
        ("gfx1030", "v_pk_fmac_f16 v0, v1, v2", "half half half"),
        ("gfx900", "v_fma_f16 v0, -v1, v2, v3", "half.low half.low half.low half.low"),
        ("gfx900", "v_add_u16 v0, v1, v2", "- - -"),
        ("gfx1100", "v_add_f16 v0.h, v1.l, v2.h", "half.high half.low half.high"),
    ],
)
def test_operands_are_read_as_the_isa_types_them(mcpu, text, readings):
    (instruction,) = lab.parse(text, mcpu=mcpu)[0].instructions()
    operands = [each for each in instruction.registers if not each.is_implicit]
    assert [float_reading(each) or "-" for each in operands] == readings.split()


def test_memory_is_shown_as_it_was_at_each_step():
    code = lab.parse("""
    again:
      global_store_byte v[0:1], v2, off
      v_add_u32 v2, 1, v2
      s_add_u32 s0, s0, 1
      s_cmp_lt_u32 s0, 200
      s_cbranch_scc1 again
    """)
    array = lab.buffer(np.full(4, 0x7700, np.int32), "out")
    trace = lab.simulate(code, {"v[0:1]": array.at(2), "v2": 1, "s0": 0}, exec=1)
    windows = Windows(trace)
    for stores in 0, 1, 63, 64, 65, 199:
        expected = [0x7700, 0x7700, 0x7700 + stores, 0x7700]
        assert values_at(windows, 5 * stores)["@out+0"] == expected


@pytest.mark.parametrize(
    ("stage", "result", "line"), [("asm-O0", "scratch+24", 84), ("post-ra-O0", "%stack.7[0]", 73)]
)
def test_a_slot_is_in_use_from_its_first_store_to_its_reload(stage, result, line):
    trace = waterfall_run([0, 1, 2], stage)
    windows = Windows(trace)
    records = [record for number in range(len(windows)) for record in windows[number]["steps"]]
    in_use = [step for step, record in enumerate(records) if result not in record["free"]]
    assert in_use == list(range(windows.find(0, 1, [line]), in_use[-1] + 1))
    assert trace.instruction(in_use[-1]).opcode.may_load
    assert in_use[-1] > trace.waterfalls[0].iterations[-1].last_step


def test_an_undefined_lane_has_no_value():
    trace = lab.simulate(lab.parse("v_mov_b32 v0, 7"), exec=0b10)
    assert values_at(Windows(trace), 1)["v0"][:3] == [None, 7, None]


def test_masks_are_told_from_other_scalars():
    function = lab.example("waterfall", "asm")
    names = {str(operand) for operand in mask_operands(function)}
    assert names == {"$exec", "$vcc", "$sgpr4_sgpr5", "$sgpr6_sgpr7"}
    wave32 = lab.example("bit_length", "asm", mcpu="gfx1030")
    counter = next(each for each in wave32.instructions() if each.name == "S_ADD_I32")
    assert not mask_operands(wave32) & set(counter.registers)


def test_the_step_can_be_linked_and_observed_and_stays_in_range():
    one, other, seen = lab.step(counting_run(3)), lab.step(counting_run(3)), []
    traitlets.link((one, "step"), (other, "step"))
    other.observe(lambda change: seen.append(change.new), "step")
    for step in np.int64(5), 999, -3:
        one.step = step
    assert seen == [5, 14, 0]


@pytest.mark.parametrize("view", [lab.step, lab.plot_exec])
def test_code_that_has_not_been_run_says_so(view):
    with pytest.raises(lab.LabError, match=r"lab\.simulate"):
        view(lab.example("waterfall"))
