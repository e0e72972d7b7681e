from amdgpu_lab.course.examples import example_source
from amdgpu_lab.course.solutions import inside_greedy as right

TEXT = example_source("crowded_loop").read_text()

by_hand = [
    ({"%turns": "$sgpr4", "%x": "$vgpr0"}, "has been given no register"),
    (right.by_hand | {"%term": "$vgpr3"}, "%step"),  # The next turn reads %step again.
    (right.by_hand | {"%term": "$vgpr2"}, "%square"),  # The loop never names %square.
    (right.by_hand | {"%high": "$vgpr6"}, "takes 7 VGPRs"),
]

no_spill = [
    (TEXT, "%square is still spilled"),
    (
        TEXT.replace("bb.2:", "bb.2:\n    %scale = V_MOV_B32_e32 1000, implicit $exec"),
        "still spilled",
    ),
    (TEXT.replace("bb.2:", "bb.2:\n    %square = COPY %x"), "$vgpr0 should be"),
]

spoil_the_packing = [
    ([2, 5], "nothing is spilled"),
    ([0, 0], "two different words"),
    ([0, 8], "from 0 to 7"),
]
