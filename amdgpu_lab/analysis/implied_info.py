"""The parts of `machineFunctionInfo` that llc works out for itself when a file leaves them out."""

from __future__ import annotations

from ..mir import Function
from ..target.occupancy import Resources
from .budget import budget, work_group_sizes

_Argument = dict[str, str | int]

# Where every function that is called, graphics aside, finds what the hardware gave the kernel.
_FIXED_ARGUMENTS: dict[str, _Argument] = {
    "privateSegmentBuffer": {"reg": "$sgpr0_sgpr1_sgpr2_sgpr3"},
    "dispatchPtr": {"reg": "$sgpr4_sgpr5"},
    "queuePtr": {"reg": "$sgpr6_sgpr7"},
    "dispatchID": {"reg": "$sgpr10_sgpr11"},
    "workGroupIDX": {"reg": "$sgpr12"},
    "workGroupIDY": {"reg": "$sgpr13"},
    "workGroupIDZ": {"reg": "$sgpr14"},
    "LDSKernelId": {"reg": "$sgpr15"},
    "implicitArgPtr": {"reg": "$sgpr8_sgpr9"},
    "workItemIDX": {"reg": "$vgpr31", "mask": 0x3FF},
    "workItemIDY": {"reg": "$vgpr31", "mask": 0x3FF << 10},
    "workItemIDZ": {"reg": "$vgpr31", "mask": 0x3FF << 20},
}


def spell_out_info(function: Function) -> None:
    """Add what is implied to `function.info`, so that the function prints as it does from llc."""
    info, subtarget = function.info, function.subtarget
    if arguments := _implied_arguments(function) | info.get("argumentInfo", {}):
        info["argumentInfo"] = arguments
    by_groups = Resources(subtarget).waves_by_groups
    info.setdefault("occupancy", by_groups(info.get("ldsSize", 0), work_group_sizes(function)))
    if subtarget.has("mai-insts") and not subtarget.has("gfx90a-insts"):
        info.setdefault("vgprForAGPRCopy", f"$vgpr{budget(function).vgprs - 1}")
    if subtarget.generation >= 12:  # It has no such mode bit.
        info["mode"] = info.get("mode", {}) | {"ieee": not function.signature.is_shader}
    block_size = function.signature.attributes.get("amdgpu-dynamic-vgpr-block-size", "")
    if block_size in ("16", "32"):
        info["dynamicVGPRBlockSize"] = int(block_size)


def _implied_arguments(function: Function) -> dict[str, _Argument]:
    convention, subtarget = function.signature.convention, function.subtarget
    if convention.startswith("amdgpu_cs_chain"):
        return {"privateSegmentBuffer": {"reg": "$sgpr48_sgpr49_sgpr50_sgpr51"}}
    if convention.startswith("amdgpu_gfx") and not subtarget.uses_flat_scratch:
        return {"privateSegmentBuffer": _FIXED_ARGUMENTS["privateSegmentBuffer"]}
    if convention in ("amdgpu_hs", "amdgpu_gs") and subtarget.generation >= 9:
        if not subtarget.has("architected-flat-scratch"):
            return {"privateSegmentWaveByteOffset": {"reg": "$sgpr5"}}
    return {} if convention.startswith(("amdgpu_", "spir_kernel")) else _FIXED_ARGUMENTS
