; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 scale_add.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	scale_add                       ; -- Begin function scale_add
	.p2align	2
	.type	scale_add,@function
scale_add:                              ; @scale_add
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_add_i32 s16, s16, 1
	v_lshl_add_u32 v0, v0, s16, v1
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	scale_add, .Lfunc_end0-scale_add
                                        ; -- End function
	.set scale_add.num_vgpr, 2
	.set scale_add.num_agpr, 0
	.set scale_add.numbered_sgpr, 32
	.set scale_add.num_named_barrier, 0
	.set scale_add.private_seg_size, 0
	.set scale_add.uses_vcc, 0
	.set scale_add.uses_flat_scratch, 0
	.set scale_add.has_dyn_sized_stack, 0
	.set scale_add.has_recursion, 0
	.set scale_add.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 20
; TotalNumSgprs: 36
; NumVgprs: 2
; ScratchSize: 0
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 2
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
