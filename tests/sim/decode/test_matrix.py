"""Matrix instructions. The layouts here are written out one by one from AMD's manuals."""

import ml_dtypes
import numpy as np
import pytest
from snippets import LANES, in_waves, run

import amdgpu_lab as lab
from amdgpu_lab import target
from amdgpu_lab.asm import format_instruction
from amdgpu_lab.sim.catalogue import example_of, meaning_of
from amdgpu_lab.target.matrix import matrix_shape
from tools.sampling import all_forms

# The processor, the wave size, the instruction, blocks, m, k and the type; then, from a block,
# a row and a column, the lane and the item of A and of D.
LAYOUTS = [
    ("gfx90a", 64, "v_mfma_f32_16x16x4f32", 1, 16, 4, "f4",
     lambda b, i, k: (16 * k + i, 0), lambda b, i, j: (16 * (i // 4) + j, i % 4)),
    ("gfx908", 64, "v_mfma_f32_32x32x8f16", 1, 32, 8, "f2",
     lambda b, i, k: (32 * (k // 4) + i, k % 4),
     lambda b, i, j: (32 * (i // 4) % 64 + j, 4 * (i // 8) + i % 4)),
    ("gfx942", 64, "v_mfma_f32_4x4x4_16b_f16", 16, 4, 4, "f2",
     lambda b, i, k: (4 * b + i, k), lambda b, i, j: (4 * b + j, i)),
    ("gfx942", 64, "v_mfma_f32_16x16x1_4b_f32", 4, 16, 1, "f4",
     lambda b, i, k: (16 * b + i, 0), lambda b, i, j: (16 * (i // 4) + j, 4 * b + i % 4)),
    ("gfx942", 64, "v_mfma_f64_16x16x4_f64", 1, 16, 4, "f8",
     lambda b, i, k: (16 * k + i, 0), lambda b, i, j: (16 * (i % 4) + j, i // 4)),
    ("gfx950", 64, "v_mfma_f32_16x16x32_bf16", 1, 16, 32, ml_dtypes.bfloat16,
     lambda b, i, k: (16 * (k // 8) + i, k % 8), lambda b, i, j: (16 * (i // 4) + j, i % 4)),
    ("gfx1100", 32, "v_wmma_f32_16x16x16_f16", 1, 16, 16, "f2",
     lambda b, i, k: ([i, i + 16], k), lambda b, i, j: (16 * (i % 2) + j, i // 2)),
    ("gfx1100", 64, "v_wmma_f32_16x16x16_f16", 1, 16, 16, "f2",
     lambda b, i, k: (range(i, 64, 16), k), lambda b, i, j: (16 * (i % 4) + j, i // 4)),
    ("gfx1201", 32, "v_wmma_f32_16x16x16_f16", 1, 16, 16, "f2",
     lambda b, i, k: (16 * (k // 4 % 2) + i, 4 * (k // 8) + k % 4),
     lambda b, i, j: (16 * (i // 8) + j, i % 8)),
    ("gfx1201", 64, "v_wmma_f32_16x16x16_f16", 1, 16, 16, "f2",
     lambda b, i, k: (16 * (k // 4) + i, k % 4),
     lambda b, i, j: (32 * (i // 4 % 2) + 16 * (i // 8) + j, i % 4)),
]  # fmt: skip


def dealt(matrix, place, dtype, lanes):
    places = {index: place(*index) for index in np.ndindex(matrix.shape)}
    table = np.zeros((lanes, max(item for _, item in places.values()) + 1), dtype)
    for index, (lane, item) in places.items():
        table[lane, item] = matrix[index]
    return table.view(np.uint32)


def span(file, first, table):
    return f"{file}[{first}:{first + table.shape[1] - 1}]"


def multiply(row, a, b, c, modifiers="", **options):
    mcpu, lanes, mnemonic, *_, dtype, of_a, of_d = row
    result = "f8" if dtype == "f8" else "f4"
    tables = [dealt(m, of_a, dtype, lanes) for m in (a, b.swapaxes(1, 2))] + [
        dealt(c, of_d, result, lanes)
    ]
    names = [
        span(*each) for each in zip("vv" + "va"[mcpu[3] == "9"], (0, 16, 32), tables, strict=True)
    ]
    code = f"{mnemonic} {names[2]}, {', '.join(names)} {modifiers}"
    trace = run(
        code, dict(zip(names, tables, strict=True)), mcpu, f"+wavefrontsize{lanes}", **options
    )
    assert not trace.findings
    held = trace.read(names[2], result).reshape(lanes, -1)
    return np.array([held[of_d(*index)] for index in np.ndindex(c.shape)]).reshape(c.shape)


def matrices(row):
    blocks, m, k = row[3:6]
    shapes = (blocks, m, k), (blocks, k, m), (blocks, m, m)
    return [np.random.default_rng(n).integers(-9, 9, shape) for n, shape in enumerate(shapes)]


@pytest.mark.parametrize("row", LAYOUTS, ids=lambda row: f"{row[0]}-{row[1]}-{row[2]}")
def test_the_product_is_numpys(row):
    a, b, c = matrices(row)
    assert np.array_equal(multiply(row, a, b, c), a @ b + c)


def test_every_lane_takes_part_whatever_exec_is():
    a, b, c = matrices(LAYOUTS[0])
    assert np.array_equal(multiply(LAYOUTS[0], a, b, c, exec=1), a @ b + c)


@pytest.mark.parametrize(("modifiers", "of_a", "of_b"), [
    ("cbsz:1 abid:1", [1, 1, 3, 3], [0, 1, 2, 3]), ("cbsz:2 abid:2", [2, 2, 2, 2], [0, 1, 2, 3]),
    ("blgp:1", [0, 1, 2, 3], [0, 1, 0, 1]), ("blgp:3", [0, 1, 2, 3], [1, 2, 3, 0]),
    ("blgp:2", [0, 1, 2, 3], [2, 3, 2, 3]),
    *((f"blgp:{4 + n}", [0, 1, 2, 3], [n] * 4) for n in range(4)),
])  # fmt: skip
def test_blocks_can_share_an_input(modifiers, of_a, of_b):
    a, b, c = matrices(LAYOUTS[3])
    assert np.array_equal(multiply(LAYOUTS[3], a, b, c, modifiers), a[of_a] @ b[of_b] + c)


def test_negation():
    a, b, c = matrices(LAYOUTS[4])
    assert np.array_equal(multiply(LAYOUTS[4], a, b, c, "neg:[1,0,1]"), -a @ b - c)
    a, b, c = matrices(LAYOUTS[8])
    modifiers = "neg_lo:[0,1,0] neg_hi:[0,1,1]"
    assert np.array_equal(multiply(LAYOUTS[8], a, b, c, modifiers), a @ -b + abs(c))


def test_a_sparse_matrix_is_spread_out_by_its_indices():
    chance = np.random.default_rng(0)
    stored, b = chance.integers(-9, 9, (1, 16, 16)), chance.integers(-9, 9, (1, 16, 32))
    picks = np.sort(chance.random((16, 8, 4)).argsort()[..., :2]).reshape(16, 16)
    a = np.zeros((16, 32))
    np.put_along_axis(a, np.arange(16) // 2 * 4 + picks, stored[0], axis=1)
    indices = (picks.reshape(16, 4, 4) << 2 * np.arange(4)).sum(axis=2).T.ravel()
    inputs = {
        "v[0:1]": dealt(stored, lambda _, i, k: (16 * (k // 4) + i, k % 4), "f2", 64),
        "v[4:7]": dealt(b, lambda _, j, k: (16 * (k // 8) + j, k % 8), "f2", 64),
        "v8": indices << 8,
        "v[12:15]": 0,
    }
    trace = run("v_smfmac_f32_16x16x32_f16 v[12:15], v[0:1], v[4:7], v8 abid:1", inputs, "gfx942")
    wanted = dealt((a @ b[0].T)[None], LAYOUTS[0][-1], "f4", 64)
    assert np.array_equal(trace.read("v[12:15]", "f4"), wanted.view("f4"))


def test_halves_of_a_wave_that_disagree_on_gfx11_are_a_finding():
    inputs = {"v[0:7]": np.repeat(LANES[:32, None], 8, axis=1)}
    trace = run("v_wmma_f32_16x16x16_f16 v[8:15], v[0:7], v[0:7], 0", inputs, "gfx1100")
    assert "same values in every 16 lanes" in trace.findings[0].cause


@pytest.mark.parametrize("mcpu", ["gfx90a", "gfx950", "gfx1100", "gfx1201"])
def test_every_shape_fills_its_registers_exactly_once(mcpu):
    seen = 0
    for size in {64, target.subtarget(mcpu).wave_size}:
        subtarget = target.subtarget(mcpu, f"+wavefrontsize{size}")
        for opcode in {form.opcode for form in all_forms(subtarget)}:
            is_other_size = f"_w{96 - size}" in opcode.name or "F8F6F4" in opcode.name
            if is_other_size or not (shape := matrix_shape(opcode, subtarget)):
                continue
            example = example_of(opcode, subtarget)
            assert "Multiplies" in meaning_of(example), format_instruction(example)
            for layout, operand in (shape.a, "src0"), (shape.b, "src1"), (shape.d, "vdst"):
                assert layout.items * layout.bits == example.reg(operand).bits, opcode
                assert len(np.unique(layout.lane * layout.items + layout.item)) == layout.lane.size
            seen += 1
    assert seen > 10


def test_each_32_columns_of_a_row_have_the_scale_of_their_own_lane():
    """All of A and B is 1, and lane i + 16 n holds the n-th scale of row i, as a power of two."""
    rows, blocks = np.arange(64) % 16, np.arange(64) // 16
    powers = (rows % 3 + 1) * blocks
    code = "v_mfma_scale_f32_16x16x128_f8f6f4 v[0:3], v[8:15], v[8:15], 0, v4, v5 op_sel_hi:[0,0,0]"
    ones = {f"v{n}": 0x38383838 for n in range(8, 16)}  # 0x38 is 1 in E4M3.
    trace = run(code, ones | {"v4": 127 + powers, "v5": 127}, "gfx950")
    by_row = 32 * (2.0**powers).reshape(4, 16).sum(axis=0)
    assert np.array_equal(trace.read("v[0:3]", np.float32), by_row.reshape(4, 4)[blocks])


@pytest.mark.parametrize(("field", "parity"), [("neg_lo", 0), ("neg_hi", 1)])
def test_each_half_of_a_dword_is_negated_by_itself(field, parity):
    a, b, c = matrices(LAYOUTS[8])
    signs = np.where(np.arange(16) % 2 == parity, -1, 1)
    assert np.array_equal(multiply(LAYOUTS[8], a, b, c, f"{field}:[1,0,0]"), (a * signs) @ b + c)


@pytest.mark.parametrize("row", [LAYOUTS[n] for n in (2, 3, 4, 6, 8)], ids=lambda row: row[2])
def test_each_wave_of_a_launch_has_its_own_product(row):
    mcpu, lanes, mnemonic, *_, dtype, of_a, of_d = row
    result = "f8" if dtype == "f8" else "f4"
    waves = [[m * (n + 1) - n for m in matrices(row)] for n in range(3)]
    tables = [
        [dealt(a, of_a, dtype, lanes), dealt(b.swapaxes(1, 2), of_a, dtype, lanes)]
        + [dealt(m, of_d, result, lanes) for m in (c, a @ b + c)]
        for a, b, c in waves
    ]
    a, b, c, d = (np.moveaxis(each, 2, 0) for each in zip(*tables, strict=True))
    inputs = dict([*enumerate(a), *enumerate(b, 16), *enumerate(c, 32)])
    names = [span("v", first, table) for first, table in zip((0, 16, 32), tables[0], strict=False)]
    code = f"{mnemonic} {names[2]}, {', '.join(names)}"
    got, findings = in_waves(code, inputs, range(32, 32 + len(d)), mcpu)
    assert np.array_equal(got, d)
    assert not findings


def first_element(code, inputs, mcpu, dtype=np.float32):
    """Row 0 and column 0 of a result in v32, where every register that is not given holds 0."""
    zeros = {f"v{n}": 0 for n in range(48)}
    trace = run(code, zeros | inputs, mcpu)
    assert not trace.findings
    return np.asarray(trace["v[32:33]" if dtype == np.float64 else "v32"][:1]).view(dtype).ravel()


def in_lane_0(value, lanes=64):
    return np.where(LANES[:lanes] == 0, value, 0)


@pytest.mark.parametrize(("mcpu", "mnemonic", "one", "code", "expected"), [
    ("gfx90a", "v_mfma_f32_4x4x4f16", 0x3C00, 0x03FF, 0),
    ("gfx90a", "v_mfma_f32_4x4x4f16", 0x3C00, 0x0400, 2.0**-14),
    ("gfx942", "v_mfma_f32_4x4x4_16b_f16", 0x3C00, 0x0001, 2.0**-24),
    ("gfx90a", "v_mfma_f32_4x4x4bf16_1k", 0x3F80, 0x007F, 0),
    ("gfx90a", "v_mfma_f32_4x4x4bf16_1k", 0x3F80, 0x0080, 2.0**-126),
    ("gfx942", "v_mfma_f32_4x4x4_16b_bf16", 0x3F80, 0x0040, 2.0**-127),
])  # fmt: skip
def test_only_gfx90a_flushes_small_halves(mcpu, mnemonic, one, code, expected):
    code, inputs = f"{mnemonic} v[32:35], v[0:1], v[2:3], 0", {"v0": code, "v2": one}
    assert first_element(code, inputs, mcpu) == expected


@pytest.mark.parametrize(("mode", "bits", "expected"), [
    (3, 0x00400000, 2.0**-27), (1, 0x00400000, 2.0**-27), (2, 0x007FFFFF, 0),
    (0, 0x00800000, 2.0**-26),
])  # fmt: skip
def test_small_floats_are_flushed_as_the_descriptor_says(mode, bits, expected):
    inputs = {1: np.full((1, 64), bits), 2: np.full((1, 64), 2.0**100, "f4").view("u4")}
    code = "v_mfma_f32_4x4x1_16b_f32 v[4:7], v1, v2, 0"
    (got,), _ = in_waves(code, inputs, [4], "gfx942", float_denorm_mode_32=mode)
    assert (got.view("f4") == expected).all()


def test_xf32_keeps_ten_bits_of_the_mantissa():
    inputs = {"v0": in_lane_0(0x3F803FFF), "v2": 1.0}
    code = "v_mfma_f32_16x16x8_xf32 v[32:35], v[0:1], v[2:3], 0"
    assert first_element(code, inputs, "gfx942") == 1 + 2.0**-10


def test_a_constant_stands_for_every_element_of_c():
    trace = run("v_mfma_f64_16x16x4_f64 v[0:7], v[8:9], v[8:9], 2.0", {"v[8:9]": 0}, "gfx942")
    assert (trace.read("v[0:7]", np.float64) == 2).all()


@pytest.mark.parametrize(
    ("modifier", "expected"), [("", [2 * 3 + 5, 7]), ("op_sel:[0,0,1]", [5, 2 * 3 + 7])]
)
@pytest.mark.parametrize("dtype", [np.float16, ml_dtypes.bfloat16])
def test_halves_of_c_and_d_take_one_half_of_each_dword_on_gfx11(dtype, modifier, expected):
    name = "f16" if dtype is np.float16 else "bf16"
    a, b, c = (int(np.array(pair, dtype).view("u4")[0]) for pair in ([2, 0], [3, 0], [5, 7]))
    code = f"v_wmma_{name}_16x16x16_{name} v[32:39], v[0:7], v[8:15], v[32:39] {modifier}"
    assert first_element(code, {"v0": a, "v8": b, "v32": c}, "gfx1100", dtype).tolist() == expected


def test_halves_of_c_and_d_are_packed_on_gfx12():
    inputs = {"v0": in_lane_0(0x4000, 32), "v8": 0x4200, "v32": 0x4700_4500}
    code = "v_wmma_f16_16x16x16_f16 v[32:35], v[0:3], v[8:11], v[32:35]"
    assert first_element(code, inputs, "gfx1201", np.float16).tolist() == [2 * 3 + 5, 7]


@pytest.mark.parametrize(("signs", "expected"), [("0,0", 254 * 253), ("1,0", -2 * 253), ("1,1", 6)])
def test_neg_says_which_bytes_are_signed(signs, expected):
    code = f"v_wmma_i32_16x16x16_iu8 v[32:39], v[0:3], v[8:11], 0 neg_lo:[{signs},0]"
    assert first_element(code, {"v0": 254, "v8": 253}, "gfx1100", np.int32) == expected


@pytest.mark.parametrize("byte", range(4))
@pytest.mark.parametrize("side", range(2))
def test_op_sel_picks_the_byte_that_holds_a_scale(side, byte):
    low, high = ([bit * (n == side) for n in range(3)] for bit in (byte % 2, byte // 2))
    code = "v_mfma_scale_f32_16x16x128_f8f6f4 v[32:35], v[8:15], v[8:15], 0, v4, v5"
    inputs = {"v8": in_lane_0(0x38), "v4": 127, "v5": 127, f"v{4 + side}": 0x83828180}
    selectors = f" op_sel:{low} op_sel_hi:{high}"
    assert first_element(code + selectors.replace(", ", ","), inputs, "gfx950") == 2 << byte


@pytest.mark.parametrize(("mcpu", "code", "expected"), [
    ("gfx942", "v_smfmac_f32_16x16x32_f16 v[32:35], v[0:1], v[4:7], v8", 1),
    ("gfx942", "v_smfmac_f32_16x16x32_f16 v[32:35], v[0:1], v[4:7], v8 abid:2", 3),
    ("gfx942", "v_smfmac_f32_16x16x32_f16 v[32:35], v[0:1], v[4:7], v8 cbsz:1 abid:2", 1),
    ("gfx942", "v_smfmac_f32_16x16x32_f16 v[32:35], v[0:1], v[4:7], v8 cbsz:4 abid:1", 2),
    ("gfx1201", "v_swmmac_f32_16x16x32_f16 v[32:39], v[0:3], v[4:11], v12", 1),
    ("gfx1201", "v_swmmac_f32_16x16x32_f16 v[32:39], v[0:3], v[4:11], v12 index_key:1", 3),
])  # fmt: skip
def test_one_register_holds_the_indices_of_several_sparse_products(mcpu, code, expected):
    """The one element of A is 1, and it picks among the numbers 1 to 4 in a column of B."""
    lanes = 64 if mcpu == "gfx942" else 32
    inputs = {"v0": in_lane_0(0x3C00, lanes), "v4": 0x4000_3C00, "v5": 0x4400_4200}
    inputs["v8" if mcpu == "gfx942" else "v12"] = 0x0C_0E_0D_0C
    assert first_element(code, inputs, mcpu) == expected


@pytest.mark.parametrize(("code", "cause"), [
    ("v_mfma_f32_4x4x1_16b_f32 a[0:3], v0, v1, a[0:3] cbsz:1 abid:2", "beyond its 16 blocks"),
    ("v_mfma_f32_16x16x128_f8f6f4 v[0:3], v[8:15], v[8:15], 0 cbsz:5", "5 is none"),
])  # fmt: skip
def test_refusals(code, cause):
    with pytest.raises(lab.LabError, match=cause):
        run(code, {}, "gfx950")
