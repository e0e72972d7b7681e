; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 three_loads.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	three_loads                     ; -- Begin function three_loads
	.p2align	2
	.type	three_loads,@function
three_loads:                            ; @three_loads
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	global_load_dword v7, v[0:1], off
	global_load_dword v6, v[2:3], off
	global_load_dword v8, v[4:5], off
	s_waitcnt vmcnt(1)
	v_mad_u64_u32 v[0:1], s[4:5], v6, v7, v[6:7]
	s_waitcnt vmcnt(0)
	v_xor_b32_e32 v0, v0, v8
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	three_loads, .Lfunc_end0-three_loads
                                        ; -- End function
	.set three_loads.num_vgpr, 9
	.set three_loads.num_agpr, 0
	.set three_loads.numbered_sgpr, 32
	.set three_loads.num_named_barrier, 0
	.set three_loads.private_seg_size, 0
	.set three_loads.uses_vcc, 0
	.set three_loads.uses_flat_scratch, 0
	.set three_loads.has_dyn_sized_stack, 0
	.set three_loads.has_recursion, 0
	.set three_loads.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 52
; TotalNumSgprs: 36
; NumVgprs: 9
; ScratchSize: 0
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 9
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
