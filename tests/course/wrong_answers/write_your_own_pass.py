from amdgpu_lab.mir import Imm, Reg, build


def nothing(function, log):
    pass


def forgets_subregisters(function, log):
    for each in function.instructions():
        if each.name == "V_SUB_U32_e32" and isinstance(each[1], Reg):
            if each[1].register is each[2].register:
                each.replace_with(build("V_MOV_B32_e32", each[0], 0))


def ignores_the_left_amount(function, log):
    for each in function.instructions():
        if each.name == "V_LSHRREV_B32_e32" and isinstance(each[1], Imm):
            up = each[2].virtual.definition
            each.replace_with(build("V_AND_B32_e32", each[0], 0xFFFFFFFF >> each[1].value, up[2]))


def forgets_scc(function, log):
    for each in function.instructions():
        if each.name == "S_MUL_I32" and each[2] == Imm(8):
            each.replace_with(build("S_LSHL_B32", each[0], each[1], 3))


subtract_self = [(nothing, "leaves the V_SUB"), (forgets_subregisters, "Two halves")]
shifts_to_mask = [(nothing, "leaves the V_LSHR"), (ignores_the_left_amount, "unequal amounts")]
scalar_shift = [(nothing, "leaves the S_MUL"), (forgets_scc, "Does anything need it")]
