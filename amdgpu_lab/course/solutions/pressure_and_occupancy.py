"""Solutions to lesson 10."""


def waves_rule(vgprs: int) -> int:
    given = (vgprs + 3) // 4 * 4
    return min(256 // given, 10)


fit_in_24 = """
bb.0:
  %p:vreg_64 = COPY $vgpr0_vgpr1
  %a:vreg_128 = GLOBAL_LOAD_DWORDX4 %p, 0, 0, implicit $exec
  %b:vreg_128 = GLOBAL_LOAD_DWORDX4 %p, 16, 0, implicit $exec
  %c:vreg_128 = GLOBAL_LOAD_DWORDX4 %p, 32, 0, implicit $exec
  %d:vreg_128 = GLOBAL_LOAD_DWORDX4 %p, 48, 0, implicit $exec
  %e:vreg_128 = GLOBAL_LOAD_DWORDX4 %p, 64, 0, implicit $exec
  %sum:vgpr_32 = V_ADD_U32_e32 %a.sub0, %a.sub1, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %a.sub2, %a.sub3, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %b.sub0, %b.sub1, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %b.sub2, %b.sub3, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %c.sub0, %c.sub1, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %c.sub2, %c.sub3, implicit $exec
  %f:vreg_128 = GLOBAL_LOAD_DWORDX4 %p, 80, 0, implicit $exec
  %g:vreg_128 = GLOBAL_LOAD_DWORDX4 %p, 96, 0, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %d.sub0, %d.sub1, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %d.sub2, %d.sub3, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %e.sub0, %e.sub1, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %e.sub2, %e.sub3, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %f.sub0, %f.sub1, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %f.sub2, %f.sub3, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %g.sub0, %g.sub1, implicit $exec
  %sum = V_ADD3_U32_e64 %sum, %g.sub2, %g.sub3, implicit $exec
  $vgpr0 = COPY %sum
  SI_RETURN implicit $vgpr0
"""

lds_for_eight_waves = 65536 // 8
