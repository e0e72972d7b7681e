; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 uniform_load.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	uniform_load                    ; -- Begin function uniform_load
	.p2align	2
	.type	uniform_load,@function
uniform_load:                           ; @uniform_load
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	v_lshlrev_b32_e32 v0, 2, v0
	buffer_load_dword v0, v0, s[16:19], 0 offen
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	uniform_load, .Lfunc_end0-uniform_load
                                        ; -- End function
	.set uniform_load.num_vgpr, 1
	.set uniform_load.num_agpr, 0
	.set uniform_load.numbered_sgpr, 32
	.set uniform_load.num_named_barrier, 0
	.set uniform_load.private_seg_size, 0
	.set uniform_load.uses_vcc, 0
	.set uniform_load.uses_flat_scratch, 0
	.set uniform_load.has_dyn_sized_stack, 0
	.set uniform_load.has_recursion, 0
	.set uniform_load.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 24
; TotalNumSgprs: 36
; NumVgprs: 1
; ScratchSize: 0
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 1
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
