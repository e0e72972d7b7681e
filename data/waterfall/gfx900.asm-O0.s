; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O0 waterfall.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.globl	waterfall                       ; -- Begin function waterfall
	.p2align	2
	.type	waterfall,@function
waterfall:                              ; @waterfall
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_xor_saveexec_b64 s[4:5], -1
	buffer_store_dword v8, off, s[0:3], s32 offset:28 ; 4-byte Folded Spill
	s_mov_b64 exec, s[4:5]
	v_mov_b32_e32 v6, v2
	v_mov_b32_e32 v2, v1
                                        ; kill: def $vgpr6 killed $vgpr6 def $vgpr6_vgpr7 killed $exec
	v_mov_b32_e32 v7, v3
	v_mov_b32_e32 v5, v7
                                        ; kill: def $vgpr6 killed $vgpr6 killed $vgpr6_vgpr7 killed $exec
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1 killed $exec
	v_mov_b32_e32 v1, v2
	v_mov_b32_e32 v7, v1
                                        ; kill: def $vgpr0 killed $vgpr0 killed $vgpr0_vgpr1 killed $exec
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1_vgpr2_vgpr3 killed $exec
	v_mov_b32_e32 v1, v7
	v_mov_b32_e32 v2, v6
	v_mov_b32_e32 v3, v5
	buffer_store_dword v0, off, s[0:3], s32 offset:8 ; 4-byte Folded Spill
	s_nop 0
	buffer_store_dword v1, off, s[0:3], s32 offset:12 ; 4-byte Folded Spill
	buffer_store_dword v2, off, s[0:3], s32 offset:16 ; 4-byte Folded Spill
	buffer_store_dword v3, off, s[0:3], s32 offset:20 ; 4-byte Folded Spill
	s_mov_b32 s4, 2
	v_lshlrev_b32_e64 v0, s4, v4
	buffer_store_dword v0, off, s[0:3], s32 offset:4 ; 4-byte Folded Spill
	s_mov_b32 s4, 0
                                        ; implicit-def: $vgpr8 : SGPR spill to VGPR lane
	v_writelane_b32 v8, s4, 0
	s_mov_b64 s[4:5], exec
	v_writelane_b32 v8, s4, 1
	v_writelane_b32 v8, s5, 2
	s_or_saveexec_b64 s[16:17], -1
	buffer_store_dword v8, off, s[0:3], s32 ; 4-byte Folded Spill
	s_mov_b64 exec, s[16:17]
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	s_or_saveexec_b64 s[16:17], -1
	buffer_load_dword v8, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b64 exec, s[16:17]
	buffer_load_dword v0, off, s[0:3], s32 offset:8 ; 4-byte Folded Reload
	buffer_load_dword v1, off, s[0:3], s32 offset:12 ; 4-byte Folded Reload
	buffer_load_dword v2, off, s[0:3], s32 offset:16 ; 4-byte Folded Reload
	buffer_load_dword v3, off, s[0:3], s32 offset:20 ; 4-byte Folded Reload
	s_waitcnt vmcnt(3)
	v_readfirstlane_b32 s8, v0
	s_waitcnt vmcnt(2)
	v_readfirstlane_b32 s12, v1
	s_mov_b32 s4, s8
	s_mov_b32 s5, s12
	v_cmp_eq_u64_e64 s[4:5], s[4:5], v[0:1]
	s_waitcnt vmcnt(1)
	v_readfirstlane_b32 s7, v2
	s_waitcnt vmcnt(0)
	v_readfirstlane_b32 s6, v3
	s_mov_b32 s10, s7
	s_mov_b32 s11, s6
	v_cmp_eq_u64_e64 s[10:11], s[10:11], v[2:3]
	s_and_b64 s[4:5], s[4:5], s[10:11]
                                        ; kill: def $sgpr8 killed $sgpr8 def $sgpr8_sgpr9_sgpr10_sgpr11
	s_mov_b32 s9, s12
	s_mov_b32 s10, s7
	s_mov_b32 s11, s6
	v_writelane_b32 v8, s8, 3
	v_writelane_b32 v8, s9, 4
	v_writelane_b32 v8, s10, 5
	v_writelane_b32 v8, s11, 6
	s_and_saveexec_b64 s[4:5], s[4:5]
	v_writelane_b32 v8, s4, 7
	v_writelane_b32 v8, s5, 8
	s_or_saveexec_b64 s[16:17], -1
	buffer_store_dword v8, off, s[0:3], s32 ; 4-byte Folded Spill
	s_mov_b64 exec, s[16:17]
; %bb.2:                                ;   in Loop: Header=BB0_1 Depth=1
	s_or_saveexec_b64 s[16:17], -1
	buffer_load_dword v8, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b64 exec, s[16:17]
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v8, 7
	v_readlane_b32 s5, v8, 8
	v_readlane_b32 s8, v8, 3
	v_readlane_b32 s9, v8, 4
	v_readlane_b32 s10, v8, 5
	v_readlane_b32 s11, v8, 6
	v_readlane_b32 s6, v8, 0
	buffer_load_dword v0, off, s[0:3], s32 offset:4 ; 4-byte Folded Reload
	s_waitcnt vmcnt(0)
	s_nop 2
	buffer_load_dword v0, v0, s[8:11], s6 offen
	s_waitcnt vmcnt(0)
	buffer_store_dword v0, off, s[0:3], s32 offset:24 ; 4-byte Folded Spill
	s_xor_b64 exec, exec, s[4:5]
	s_cbranch_execnz .LBB0_1
; %bb.3:
	s_or_saveexec_b64 s[16:17], -1
	buffer_load_dword v8, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b64 exec, s[16:17]
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v8, 1
	v_readlane_b32 s5, v8, 2
	s_mov_b64 exec, s[4:5]
	buffer_load_dword v0, off, s[0:3], s32 offset:24 ; 4-byte Folded Reload
	s_xor_saveexec_b64 s[4:5], -1
	buffer_load_dword v8, off, s[0:3], s32 offset:28 ; 4-byte Folded Reload
	s_mov_b64 exec, s[4:5]
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	waterfall, .Lfunc_end0-waterfall
                                        ; -- End function
	.set waterfall.num_vgpr, 9
	.set waterfall.num_agpr, 0
	.set waterfall.numbered_sgpr, 33
	.set waterfall.num_named_barrier, 0
	.set waterfall.private_seg_size, 36
	.set waterfall.uses_vcc, 0
	.set waterfall.uses_flat_scratch, 0
	.set waterfall.has_dyn_sized_stack, 0
	.set waterfall.has_recursion, 0
	.set waterfall.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 548
; TotalNumSgprs: 37
; NumVgprs: 9
; ScratchSize: 36
; MemoryBound: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 9
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 33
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
