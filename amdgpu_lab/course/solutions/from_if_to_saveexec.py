predict_saved = 0b1100_0100

lower_a_loop = """
  %done:sreg_64 = S_OR_B64 %small, %left, implicit-def $scc
  $exec = S_ANDN2_B64_term $exec, %done, implicit-def $scc
  S_CBRANCH_EXECNZ %bb.1, implicit $exec
"""

make_room = "AEBDCF"
