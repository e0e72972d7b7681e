"""Answers for lesson 6."""

shortest_chain = 6

choose_repair = ["move", "first lane", "vaddr", "waterfall"]

move_by_hand = """
    %below:sreg_64_xexec = V_CMP_LT_U32_e64 %x, %limit, implicit $exec
    %r:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, %x, %below, implicit $exec
"""
