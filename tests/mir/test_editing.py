import pytest

import amdgpu_lab as lab
from amdgpu_lab import target
from amdgpu_lab.mir import Dominators, build

DIAMOND = """
bb.0:
  %0:vgpr_32 = COPY $vgpr0
  S_CBRANCH_EXECZ %bb.2, implicit $exec
bb.1:
  %1:vgpr_32 = V_ADD_U32_e32 1, %0, implicit $exec
  S_BRANCH %bb.3
bb.2:
  %2:vgpr_32 = V_ADD_U32_e32 2, %0, implicit $exec
bb.3:
  %3:vgpr_32 = PHI %1, %bb.1, %2, %bb.2
  S_ENDPGM 0, implicit %3
"""


@pytest.fixture
def function():
    return lab.parse(DIAMOND)[0]


def test_use_lists_follow_edits(function):
    source, one, two, _ = function.virtual_registers
    add = one.definition
    assert source.users == [add, two.definition]
    add["src1"] = target.register("vgpr0")
    assert source.users == [two.definition]
    two.definition.remove()
    assert (source.users, two.definition) == ([], None)
    one.replace_with(source)
    assert str(function.blocks[3].first).endswith("PHI %0, %bb.1, %2:vgpr_32, %bb.2")
    assert one.operands == []


def test_build_adds_roles_and_implicit_operands(function):
    result = function.new_register("sreg_32")
    added = function.entry.first.insert_after(build("S_ADD_I32", result, 1, 2))
    assert str(added) == "%4:sreg_32 = S_ADD_I32 1, 2, implicit-def $scc"
    assert result.definition is added
    lab.verify(function)


def test_explicit_operands_go_before_implicit_ones_and_ties_move():
    instruction = lab.parse(
        "$vgpr0 = COPY $vgpr1, implicit-def $vgpr2, implicit $vgpr2(tied-def 2)"
    )[0].entry.first
    instruction.add(7)
    assert str(instruction).endswith("7, implicit-def $vgpr2, implicit $vgpr2(tied-def 3)")


def test_a_copy_is_independent(function):
    before, twin = str(function), function.copy()
    assert str(twin) == before
    assert [each.id for each in twin.instructions()] == [
        each.id for each in function.instructions()
    ]
    twin.virtual_registers[0].replace_with(twin.new_register("vgpr_32"))
    twin.remove_block(twin.blocks[1])
    assert str(function) == before


def test_splitting_a_block_moves_its_edges_and_phis(function):
    left, join = function.blocks[1], function.blocks[3]
    tail = left.split(left.last)
    assert (left.successors, tail.successors) == ([tail], [join])
    assert tail in join.first.targets
    lab.verify(function)


def test_retargeting_changes_the_branch_and_the_edge(function):
    entry, left, right, join = function.blocks
    entry.retarget(right, join)
    assert (entry.last.targets, entry.successors, right.predecessors) == ([join], [join, left], [])


def test_dominators(function):
    entry, left, right, join = function.blocks
    above, below = Dominators(function), Dominators(function, post=True)
    assert [above.parent(block) for block in function.blocks] == [None, entry, entry, entry]
    assert [below.parent(block) for block in function.blocks] == [join, join, join, None]
    assert not above.dominates(left, join)
    assert above.common(left, right) is entry
