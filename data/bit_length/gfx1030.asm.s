; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 bit_length.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.globl	bit_length                      ; -- Begin function bit_length
	.p2align	2
	.type	bit_length,@function
bit_length:                             ; @bit_length
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_mov_b32 s5, 0
	s_mov_b32 s4, 0
.LBB0_1:                                ; %loop
                                        ; =>This Inner Loop Header: Depth=1
	v_lshrrev_b32_e32 v0, 1, v0
	s_add_i32 s5, s5, 1
	v_mov_b32_e32 v1, s5
	v_cmp_eq_u32_e32 vcc_lo, 0, v0
	s_or_b32 s4, vcc_lo, s4
	s_andn2_b32 exec_lo, exec_lo, s4
	s_cbranch_execnz .LBB0_1
; %bb.2:                                ; %done
	s_or_b32 exec_lo, exec_lo, s4
	v_mov_b32_e32 v0, v1
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	bit_length, .Lfunc_end0-bit_length
                                        ; -- End function
	.set bit_length.num_vgpr, 2
	.set bit_length.num_agpr, 0
	.set bit_length.numbered_sgpr, 32
	.set bit_length.num_named_barrier, 0
	.set bit_length.private_seg_size, 0
	.set bit_length.uses_vcc, 1
	.set bit_length.uses_flat_scratch, 0
	.set bit_length.has_dyn_sized_stack, 0
	.set bit_length.has_recursion, 0
	.set bit_length.has_indirect_call, 0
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
