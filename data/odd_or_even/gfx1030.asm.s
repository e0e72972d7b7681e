; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -disable-block-placement odd_or_even.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.globl	odd_or_even                     ; -- Begin function odd_or_even
	.p2align	2
	.type	odd_or_even,@function
odd_or_even:                            ; @odd_or_even
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_mov_b32_e32 v1, v0
	v_and_b32_e32 v0, 1, v1
	v_cmp_eq_u32_e32 vcc_lo, 1, v0
                                        ; implicit-def: $vgpr0
	s_and_saveexec_b32 s4, vcc_lo
	s_xor_b32 s4, exec_lo, s4
; %bb.1:                                ; %odd
	v_lshlrev_b32_e32 v0, 1, v1
	v_add3_u32 v0, v0, v1, 1
                                        ; implicit-def: $vgpr1
; %bb.2:                                ; %Flow
	s_andn2_saveexec_b32 s4, s4
; %bb.3:                                ; %even
	v_lshrrev_b32_e32 v0, 1, v1
; %bb.4:                                ; %done
	s_or_b32 exec_lo, exec_lo, s4
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	odd_or_even, .Lfunc_end0-odd_or_even
                                        ; -- End function
	.set odd_or_even.num_vgpr, 2
	.set odd_or_even.num_agpr, 0
	.set odd_or_even.numbered_sgpr, 32
	.set odd_or_even.num_named_barrier, 0
	.set odd_or_even.private_seg_size, 0
	.set odd_or_even.uses_vcc, 1
	.set odd_or_even.uses_flat_scratch, 0
	.set odd_or_even.has_dyn_sized_stack, 0
	.set odd_or_even.has_recursion, 0
	.set odd_or_even.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 52
; TotalNumSgprs: 34
; NumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 2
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
