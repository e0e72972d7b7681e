"""Solutions for the lesson on reading MIR."""

from ...mir import Function, VirtReg

vector_registers = ["%16", "%1", "%3", "%22"]


def never_read(function: Function) -> list[VirtReg]:
    return [each for each in function.virtual_registers if each.definition and not each.users]


write_mir = """
bb.0:
  liveins: $vgpr0, $vgpr1
  %0:vgpr_32 = COPY $vgpr0
  %1:vgpr_32 = COPY $vgpr1
  %2:vgpr_32 = V_XOR_B32_e32 %0, %1, implicit $exec
  %3:vgpr_32 = V_ADD_U32_e32 5, %2, implicit $exec
  $vgpr0 = COPY %3
  SI_RETURN implicit $vgpr0
"""
