"""Solutions to lesson 7."""

which_fold = [0, 33, -1, 0x40000000]

fold_by_hand = "V_CMP_GT_U32_e32 1000, %x, implicit-def $vcc, implicit $exec"

hide_the_bug = [5] + [2] * 63
