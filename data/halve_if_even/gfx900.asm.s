; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 halve_if_even.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	halve_if_even                   ; -- Begin function halve_if_even
	.p2align	2
	.type	halve_if_even,@function
halve_if_even:                          ; @halve_if_even
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_and_b32_e32 v1, 1, v0
	v_cmp_eq_u32_e32 vcc, 0, v1
	s_and_saveexec_b64 s[4:5], vcc
; %bb.1:                                ; %then
	v_lshrrev_b32_e32 v0, 1, v0
; %bb.2:                                ; %done
	s_or_b64 exec, exec, s[4:5]
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	halve_if_even, .Lfunc_end0-halve_if_even
                                        ; -- End function
	.set halve_if_even.num_vgpr, 2
	.set halve_if_even.num_agpr, 0
	.set halve_if_even.numbered_sgpr, 32
	.set halve_if_even.num_named_barrier, 0
	.set halve_if_even.private_seg_size, 0
	.set halve_if_even.uses_vcc, 1
	.set halve_if_even.uses_flat_scratch, 0
	.set halve_if_even.has_dyn_sized_stack, 0
	.set halve_if_even.has_recursion, 0
	.set halve_if_even.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 28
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
