; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 waterfall_in_branch.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.globl	waterfall_in_branch             ; -- Begin function waterfall_in_branch
	.p2align	2
	.type	waterfall_in_branch,@function
waterfall_in_branch:                    ; @waterfall_in_branch
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32_e32 v5, -1
	s_mov_b32 s5, exec_lo
	v_cmpx_lt_i32_e32 -1, v4
	s_cbranch_execz .LBB0_4
; %bb.1:                                ; %load
	v_lshlrev_b32_e32 v4, 2, v4
	s_mov_b32 s6, exec_lo
.LBB0_2:                                ; =>This Inner Loop Header: Depth=1
	v_readfirstlane_b32 s8, v0
	v_readfirstlane_b32 s9, v1
	v_readfirstlane_b32 s10, v2
	v_readfirstlane_b32 s11, v3
	v_cmp_eq_u64_e32 vcc_lo, s[8:9], v[0:1]
	v_cmp_eq_u64_e64 s4, s[10:11], v[2:3]
	s_and_b32 s4, vcc_lo, s4
	s_and_saveexec_b32 s4, s4
	buffer_load_dword v5, v4, s[8:11], 0 offen
                                        ; implicit-def: $vgpr0_vgpr1_vgpr2_vgpr3
                                        ; implicit-def: $vgpr4
	s_xor_b32 exec_lo, exec_lo, s4
	s_cbranch_execnz .LBB0_2
; %bb.3:
	s_mov_b32 exec_lo, s6
.LBB0_4:                                ; %done
	s_or_b32 exec_lo, exec_lo, s5
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v0, v5
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	waterfall_in_branch, .Lfunc_end0-waterfall_in_branch
                                        ; -- End function
	.set waterfall_in_branch.num_vgpr, 6
	.set waterfall_in_branch.num_agpr, 0
	.set waterfall_in_branch.numbered_sgpr, 32
	.set waterfall_in_branch.num_named_barrier, 0
	.set waterfall_in_branch.private_seg_size, 0
	.set waterfall_in_branch.uses_vcc, 1
	.set waterfall_in_branch.uses_flat_scratch, 0
	.set waterfall_in_branch.has_dyn_sized_stack, 0
	.set waterfall_in_branch.has_recursion, 0
	.set waterfall_in_branch.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 100
; TotalNumSgprs: 34
; NumVgprs: 6
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 6
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.text
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx1030
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
