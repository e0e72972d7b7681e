; Made by: llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 -O0 waterfall_in_branch.ll -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.globl	waterfall_in_branch             ; -- Begin function waterfall_in_branch
	.p2align	2
	.type	waterfall_in_branch,@function
waterfall_in_branch:                    ; @waterfall_in_branch
; %bb.0:                                ; %entry
	s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
	s_xor_saveexec_b32 s4, -1
	buffer_store_dword v7, off, s[0:3], s32 offset:56 ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s4
	buffer_store_dword v4, off, s[0:3], s32 offset:28 ; 4-byte Folded Spill
	buffer_store_dword v3, off, s[0:3], s32 offset:24 ; 4-byte Folded Spill
	v_mov_b32_e32 v5, v1
	buffer_load_dword v1, off, s[0:3], s32 offset:24 ; 4-byte Folded Reload
                                        ; kill: def $vgpr2 killed $vgpr2 def $vgpr2_vgpr3 killed $exec
	s_waitcnt vmcnt(0)
	v_mov_b32_e32 v3, v1
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1 killed $exec
	v_mov_b32_e32 v1, v5
	buffer_store_dword v2, off, s[0:3], s32 offset:16 ; 4-byte Folded Spill
	buffer_store_dword v3, off, s[0:3], s32 offset:20 ; 4-byte Folded Spill
	buffer_store_dword v0, off, s[0:3], s32 offset:8 ; 4-byte Folded Spill
	buffer_store_dword v1, off, s[0:3], s32 offset:12 ; 4-byte Folded Spill
	v_mov_b32_e32 v0, -1
	v_cmp_gt_i32_e64 s5, v4, v0
	buffer_store_dword v0, off, s[0:3], s32 offset:4 ; 4-byte Folded Spill
	s_mov_b32 s4, exec_lo
                                        ; implicit-def: $vgpr7 : SGPR spill to VGPR lane
	v_writelane_b32 v7, s4, 0
	s_or_saveexec_b32 s13, -1
	buffer_store_dword v7, off, s[0:3], s32 ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s13
	s_and_b32 s4, s4, s5
	s_mov_b32 exec_lo, s4
	s_cbranch_execz .LBB0_5
; %bb.1:                                ; %load
	s_or_saveexec_b32 s13, -1
	buffer_load_dword v7, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s13
	buffer_load_dword v1, off, s[0:3], s32 offset:16 ; 4-byte Folded Reload
	buffer_load_dword v2, off, s[0:3], s32 offset:20 ; 4-byte Folded Reload
	buffer_load_dword v3, off, s[0:3], s32 offset:8 ; 4-byte Folded Reload
	buffer_load_dword v4, off, s[0:3], s32 offset:12 ; 4-byte Folded Reload
	buffer_load_dword v0, off, s[0:3], s32 offset:28 ; 4-byte Folded Reload
	s_mov_b32 s4, 2
	s_waitcnt vmcnt(0)
	v_lshlrev_b32_e64 v0, s4, v0
	buffer_store_dword v0, off, s[0:3], s32 offset:48 ; 4-byte Folded Spill
	v_mov_b32_e32 v6, v4
	v_mov_b32_e32 v0, v3
	v_mov_b32_e32 v4, v2
	v_mov_b32_e32 v5, v1
                                        ; kill: def $vgpr0 killed $vgpr0 def $vgpr0_vgpr1_vgpr2_vgpr3 killed $exec
	v_mov_b32_e32 v1, v6
	v_mov_b32_e32 v2, v5
	v_mov_b32_e32 v3, v4
	buffer_store_dword v0, off, s[0:3], s32 offset:32 ; 4-byte Folded Spill
	buffer_store_dword v1, off, s[0:3], s32 offset:36 ; 4-byte Folded Spill
	buffer_store_dword v2, off, s[0:3], s32 offset:40 ; 4-byte Folded Spill
	buffer_store_dword v3, off, s[0:3], s32 offset:44 ; 4-byte Folded Spill
	s_mov_b32 s4, 0
	v_writelane_b32 v7, s4, 1
	s_mov_b32 s4, exec_lo
	v_writelane_b32 v7, s4, 2
	s_or_saveexec_b32 s13, -1
	buffer_store_dword v7, off, s[0:3], s32 ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s13
.LBB0_2:                                ; =>This Inner Loop Header: Depth=1
	s_or_saveexec_b32 s13, -1
	buffer_load_dword v7, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s13
	buffer_load_dword v0, off, s[0:3], s32 offset:32 ; 4-byte Folded Reload
	buffer_load_dword v1, off, s[0:3], s32 offset:36 ; 4-byte Folded Reload
	buffer_load_dword v2, off, s[0:3], s32 offset:40 ; 4-byte Folded Reload
	buffer_load_dword v3, off, s[0:3], s32 offset:44 ; 4-byte Folded Reload
	s_waitcnt vmcnt(3)
	v_readfirstlane_b32 s8, v0
	s_waitcnt vmcnt(2)
	v_readfirstlane_b32 s7, v1
	s_mov_b32 s4, s8
	s_mov_b32 s5, s7
	v_cmp_eq_u64_e64 s4, s[4:5], v[0:1]
	s_waitcnt vmcnt(1)
	v_readfirstlane_b32 s6, v2
	s_waitcnt vmcnt(0)
	v_readfirstlane_b32 s5, v3
	s_mov_b32 s10, s6
	s_mov_b32 s11, s5
	v_cmp_eq_u64_e64 s9, s[10:11], v[2:3]
	s_and_b32 s4, s4, s9
                                        ; kill: def $sgpr8 killed $sgpr8 def $sgpr8_sgpr9_sgpr10_sgpr11
	s_mov_b32 s9, s7
	s_mov_b32 s10, s6
	s_mov_b32 s11, s5
	v_writelane_b32 v7, s8, 3
	v_writelane_b32 v7, s9, 4
	v_writelane_b32 v7, s10, 5
	v_writelane_b32 v7, s11, 6
	s_and_saveexec_b32 s4, s4
	v_writelane_b32 v7, s4, 7
	s_or_saveexec_b32 s13, -1
	buffer_store_dword v7, off, s[0:3], s32 ; 4-byte Folded Spill
	s_mov_b32 exec_lo, s13
; %bb.3:                                ;   in Loop: Header=BB0_2 Depth=1
	s_or_saveexec_b32 s13, -1
	buffer_load_dword v7, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s13
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v7, 7
	v_readlane_b32 s8, v7, 3
	v_readlane_b32 s9, v7, 4
	v_readlane_b32 s10, v7, 5
	v_readlane_b32 s11, v7, 6
	v_readlane_b32 s5, v7, 1
	buffer_load_dword v0, off, s[0:3], s32 offset:48 ; 4-byte Folded Reload
	s_waitcnt vmcnt(0)
	buffer_load_dword v0, v0, s[8:11], s5 offen
	s_waitcnt vmcnt(0)
	buffer_store_dword v0, off, s[0:3], s32 offset:52 ; 4-byte Folded Spill
	s_xor_b32 exec_lo, exec_lo, s4
	s_cbranch_execnz .LBB0_2
; %bb.4:
	s_or_saveexec_b32 s13, -1
	buffer_load_dword v7, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s13
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v7, 2
	s_mov_b32 exec_lo, s4
	buffer_load_dword v0, off, s[0:3], s32 offset:52 ; 4-byte Folded Reload
	s_waitcnt vmcnt(0)
	buffer_store_dword v0, off, s[0:3], s32 offset:4 ; 4-byte Folded Spill
.LBB0_5:                                ; %done
	s_or_saveexec_b32 s13, -1
	buffer_load_dword v7, off, s[0:3], s32  ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s13
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v7, 0
	s_or_b32 exec_lo, exec_lo, s4
	buffer_load_dword v0, off, s[0:3], s32 offset:4 ; 4-byte Folded Reload
	s_xor_saveexec_b32 s4, -1
	buffer_load_dword v7, off, s[0:3], s32 offset:56 ; 4-byte Folded Reload
	s_mov_b32 exec_lo, s4
	s_waitcnt vmcnt(0)
	s_setpc_b64 s[30:31]
.Lfunc_end0:
	.size	waterfall_in_branch, .Lfunc_end0-waterfall_in_branch
                                        ; -- End function
	.set waterfall_in_branch.num_vgpr, 8
	.set waterfall_in_branch.num_agpr, 0
	.set waterfall_in_branch.numbered_sgpr, 33
	.set waterfall_in_branch.num_named_barrier, 0
	.set waterfall_in_branch.private_seg_size, 64
	.set waterfall_in_branch.uses_vcc, 0
	.set waterfall_in_branch.uses_flat_scratch, 0
	.set waterfall_in_branch.has_dyn_sized_stack, 0
	.set waterfall_in_branch.has_recursion, 0
	.set waterfall_in_branch.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Function info:
; codeLenInByte = 744
; TotalNumSgprs: 33
; NumVgprs: 8
; ScratchSize: 64
; MemoryBound: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 8
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 33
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
