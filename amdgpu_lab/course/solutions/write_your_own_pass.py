from ...mir import Function, Imm, Instruction, build
from ...passes import Log
from ...target import register

_SCC = register("scc")


def subtract_self(function: Function, log: Log) -> None:
    for subtract in function.instructions():
        if subtract.name == "V_SUB_U32_e32" and subtract.reg("src1").names_same(subtract["src0"]):
            zero = subtract.replace_with(build("V_MOV_B32_e32", subtract["vdst"], 0))
            log.applied("subtract-self", "x - x is 0.", subtract, zero)


def shifts_to_mask(function: Function, log: Log) -> None:
    for down in function.instructions():
        if down.name != "V_LSHRREV_B32_e32" or not isinstance(amount := down["src0"], Imm):
            continue
        source = down.reg("src1").virtual
        up = source.definition if source else None
        if up and up.name == "V_LSHLREV_B32_e32" and up["src0"] == amount:
            mask = 0xFFFFFFFF >> amount.value % 32
            masking = down.replace_with(build("V_AND_B32_e32", down["vdst"], mask, up["src1"]))
            log.applied("shifts-to-mask", "The two shifts only clear high bits.", down, masking)


def scalar_shift(function: Function, log: Log) -> None:
    for multiply in function.instructions():
        if multiply.name != "S_MUL_I32" or not isinstance(factor := multiply["src1"], Imm):
            continue
        if factor.value > 0 and factor.value.bit_count() == 1 and not _scc_is_needed(multiply):
            amount = factor.value.bit_length() - 1
            shift = build("S_LSHL_B32", multiply["sdst"], multiply["src0"], amount)
            multiply.replace_with(shift)
            log.applied("shift", f"{factor} is a power of two.", multiply, shift)


def _scc_is_needed(instruction: Instruction) -> bool:
    for later in instruction.following():
        if later.reads(_SCC) or later.writes(_SCC):
            return later.reads(_SCC)
    return any(_SCC in block.live_ins for block in instruction.block.successors)
