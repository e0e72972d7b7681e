; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 waterfall.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	waterfall                       ; -- Begin function waterfall
	.p2align	2
	.type	waterfall,@function
waterfall:                              ; @waterfall
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_lshlrev_b32_e32 v5, 2, v4
	s_mov_b64 s[6:7], exec
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	v_readfirstlane_b32 s8, v0
	v_readfirstlane_b32 s9, v1
	v_readfirstlane_b32 s10, v2
	v_readfirstlane_b32 s11, v3
	v_cmp_eq_u64_e32 vcc, s[8:9], v[0:1]
	v_cmp_eq_u64_e64 s[4:5], s[10:11], v[2:3]
	s_and_b64 s[4:5], vcc, s[4:5]
	s_and_saveexec_b64 s[4:5], s[4:5]
	s_nop 0
	buffer_load_dword v4, v5, s[8:11], 0 offen
                                        ; implicit-def: $vgpr0_vgpr1_vgpr2_vgpr3
                                        ; implicit-def: $vgpr5
	s_xor_b64 exec, exec, s[4:5]
	s_cbranch_execnz .LBB0_1
; %bb.2:
	s_mov_b64 exec, s[6:7]
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v0, v4
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	waterfall, .Lfunc_end0-waterfall
                                        ; -- End function
	.set waterfall.num_vgpr, 6
	.set waterfall.num_agpr, 0
	.set waterfall.numbered_sgpr, 32
	.set waterfall.num_named_barrier, 0
	.set waterfall.private_seg_size, 0
	.set waterfall.uses_vcc, 1
	.set waterfall.uses_flat_scratch, 0
	.set waterfall.has_dyn_sized_stack, 0
	.set waterfall.has_recursion, 0
	.set waterfall.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 84
; TotalNumSgprs: 36
; NumVgprs: 6
; ScratchSize: 0
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 6
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 32
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:  []
amdhsa.target:   amdgcn-amd-amdhsa--gfx900
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
