import pytest

import amdgpu_lab as lab
from amdgpu_lab.llvm.rounding import with_exact_floats

LOOSE = """
@text = addrspace(4) constant [11 x i8] c"fast arcp !"
define float @fast(float %fast, float %b) {
  %c = fmul contract float %fast, %b
  %d = fadd reassoc nsz contract float %c, %b
  %e = tail call fast float @llvm.fmuladd.f32(float %d, float %b, float %fast)
  %f = call float @llvm.fma.f32(float %e, float %b, float %b)
  %g = fdiv float %f, %b, !fpmath !0
  ret float %g
}
declare float @llvm.fmuladd.f32(float, float, float)
declare float @llvm.fma.f32(float, float, float)
!0 = !{float 2.5}
"""


@pytest.mark.needs("llc-22")
def test_exact_ir_is_neither_fused_nor_divided_roughly():
    loose, exact = (str(lab.compile(ir)["fast"]) for ir in (LOOSE, with_exact_floats(LOOSE)))
    assert ("v_add_f32" in loose, "v_div_fixup_f32" in loose) == (False, False)
    assert ("v_add_f32" in exact, "v_div_fixup_f32" in exact) == (True, True)
