"""Solutions to lesson 11."""

from ..examples import example_source

by_hand = {
    "%turns": "$sgpr4",
    "%x": "$vgpr0",
    "%scale": "$vgpr1",
    "%square": "$vgpr2",
    "%step": "$vgpr3",
    "%sum": "$vgpr4",
    "%term": "$vgpr5",
    # After the loop, %x is dead and its register is free.
    "%high": "$vgpr0",
    "%both": "$vgpr0",
    "%result": "$vgpr0",
}

# %x is live through the loop anyway, so the square can be made again after it.
no_spill = (
    example_source("crowded_loop")
    .read_text("utf-8")
    .replace("bb.2:", "bb.2:\n    %square:vgpr_32 = V_MUL_U32_U24_e32 %x, %x, implicit $exec")
)

spoil_the_packing = [0, 7]
