from amdgpu_lab.course.solutions.pressure_and_occupancy import fit_in_24 as RIGHT

LINES = RIGHT.strip().splitlines()
LOADS = [line for line in LINES if "LOAD" in line]
ADDS = [line for line in LINES if "ADD" in line]


def function(*middle):
    return "\n".join([*LINES[:2], *middle, *LINES[-2:]])


waves_rule = [
    (lambda vgprs: 256 // vgprs, "only so many places"),
    (lambda vgprs: min(256 // vgprs, 10), "For vgprs = 25, 9 waves fit, and you say 10"),
    (lambda vgprs: 256 / vgprs, "whole number"),
]

fit_in_24 = [
    (function(*LOADS, *ADDS), "It takes 30 VGPRs"),
    (function(*LOADS[:6], *ADDS[:4], LOADS[6], *ADDS[4:]), "Use up a loaded tuple"),
    (function(*LOADS[:5], *ADDS[:4], *LOADS[5:], *ADDS[4:]), "no four free neighbours"),
    (function(*LOADS[:2], *ADDS[:4], *LOADS[2:], *ADDS[4:]), "2 would be in flight"),
    (function(*LOADS[:5], *ADDS[:10]), "$vgpr0 should be"),
]

lds_for_eight_waves = [
    (65536 // 32, "would with more too"),
    (65536 // 2, "the occupancy is 2"),
    (8193, "the occupancy is 7"),
]
