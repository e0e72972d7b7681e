; Made by: amdgpu_lab.llvm.prepare('halvings.cl', mcpu='gfx900').ir | llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -O0 - -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
	.amdhsa_code_object_version 6
	.text
	.protected	halvings                ; -- Begin function halvings
	.globl	halvings
	.p2align	8
	.type	halvings,@function
halvings:                               ; @halvings
; %bb.0:                                ; %entry
	s_add_u32 s0, s0, s7
	s_addc_u32 s1, s1, 0
	s_load_dwordx2 s[4:5], s[4:5], 0x0
	s_mov_b32 s6, 2
	v_lshlrev_b32_e64 v0, s6, v0
	v_mov_b32_e32 v1, 0
	v_mov_b32_e32 v2, v0
	v_mov_b32_e32 v3, v1
	s_waitcnt lgkmcnt(0)
	s_mov_b32 s6, s4
	v_mov_b32_e32 v1, v2
	s_mov_b32 s8, s5
                                        ; kill: def $vgpr3 killed $vgpr3 killed $vgpr2_vgpr3 killed $exec
	v_add_co_u32_e64 v1, s[6:7], s6, v1
	v_mov_b32_e32 v2, s8
	v_addc_co_u32_e64 v3, s[6:7], v2, v3, s[6:7]
                                        ; kill: def $vgpr1 killed $vgpr1 def $vgpr1_vgpr2 killed $exec
	v_mov_b32_e32 v2, v3
	buffer_store_dword v1, off, s[0:3], 0 offset:8 ; 4-byte Folded Spill
	s_nop 0
	buffer_store_dword v2, off, s[0:3], 0 offset:12 ; 4-byte Folded Spill
	global_load_dword v0, v0, s[4:5]
	s_mov_b32 s4, 0
	s_mov_b64 s[6:7], 0
                                        ; implicit-def: $vgpr4 : SGPR spill to VGPR lane
	v_writelane_b32 v4, s6, 0
	v_writelane_b32 v4, s7, 1
	s_waitcnt vmcnt(0)
	buffer_store_dword v0, off, s[0:3], 0 offset:4 ; 4-byte Folded Spill
	v_writelane_b32 v4, s4, 2
	s_or_saveexec_b64 s[10:11], -1
	buffer_store_dword v4, off, s[0:3], 0   ; 4-byte Folded Spill
	s_mov_b64 exec, s[10:11]
.LBB0_1:                                ; %do.body.i
                                        ; =>This Inner Loop Header: Depth=1
	s_or_saveexec_b64 s[10:11], -1
	buffer_load_dword v4, off, s[0:3], 0    ; 4-byte Folded Reload
	s_mov_b64 exec, s[10:11]
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v4, 2
	v_readlane_b32 s8, v4, 0
	v_readlane_b32 s9, v4, 1
	buffer_load_dword v0, off, s[0:3], 0 offset:4 ; 4-byte Folded Reload
	s_mov_b32 s5, 1
	s_waitcnt vmcnt(0)
	v_lshrrev_b32_e64 v1, s5, v0
	s_add_i32 s6, s4, s5
	s_mov_b32 s4, 0
	v_cmp_eq_u32_e64 s[4:5], v1, s4
	s_or_b64 s[4:5], s[4:5], s[8:9]
	v_mov_b32_e32 v0, s6
	s_mov_b64 s[8:9], s[4:5]
	v_writelane_b32 v4, s8, 0
	v_writelane_b32 v4, s9, 1
	buffer_store_dword v1, off, s[0:3], 0 offset:4 ; 4-byte Folded Spill
	v_writelane_b32 v4, s6, 2
	buffer_store_dword v0, off, s[0:3], 0 offset:16 ; 4-byte Folded Spill
	s_mov_b64 s[6:7], s[4:5]
	v_writelane_b32 v4, s6, 3
	v_writelane_b32 v4, s7, 4
	s_or_saveexec_b64 s[10:11], -1
	buffer_store_dword v4, off, s[0:3], 0   ; 4-byte Folded Spill
	s_mov_b64 exec, s[10:11]
	s_andn2_b64 exec, exec, s[4:5]
	s_cbranch_execnz .LBB0_1
; %bb.2:                                ; %halvings.exit
	s_or_saveexec_b64 s[10:11], -1
	buffer_load_dword v4, off, s[0:3], 0    ; 4-byte Folded Reload
	s_mov_b64 exec, s[10:11]
	s_waitcnt vmcnt(0)
	v_readlane_b32 s4, v4, 3
	v_readlane_b32 s5, v4, 4
	s_or_b64 exec, exec, s[4:5]
; %bb.3:                                ; %halvings.exit
	buffer_load_dword v0, off, s[0:3], 0 offset:8 ; 4-byte Folded Reload
	buffer_load_dword v1, off, s[0:3], 0 offset:12 ; 4-byte Folded Reload
	buffer_load_dword v2, off, s[0:3], 0 offset:16 ; 4-byte Folded Reload
	s_waitcnt vmcnt(0)
	global_store_dword v[0:1], v2, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel halvings
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 24
		.amdhsa_kernarg_size 8
		.amdhsa_user_sgpr_count 6
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 5
		.amdhsa_next_free_sgpr 12
		.amdhsa_reserve_vcc 0
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	halvings, .Lfunc_end0-halvings
                                        ; -- End function
	.set halvings.num_vgpr, 5
	.set halvings.num_agpr, 0
	.set halvings.numbered_sgpr, 12
	.set halvings.num_named_barrier, 0
	.set halvings.private_seg_size, 24
	.set halvings.uses_vcc, 0
	.set halvings.uses_flat_scratch, 0
	.set halvings.has_dyn_sized_stack, 0
	.set halvings.has_recursion, 0
	.set halvings.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 428
; TotalNumSgprs: 16
; NumVgprs: 5
; ScratchSize: 24
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 1
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 16
; NumVGPRsForWavesPerEU: 5
; Occupancy: 10
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 1
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.section	.AMDGPU.csdata,"",@progbits
	.ident	"Debian clang version 22.1.8 (1~deb12u1)"
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .name:           x
        .offset:         0
        .size:           8
        .type_name:      'uint*'
        .value_kind:     global_buffer
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 8
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           halvings
    .private_segment_fixed_size: 24
    .sgpr_count:     16
    .sgpr_spill_count: 8
    .symbol:         halvings.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     5
    .vgpr_spill_count: 7
    .wavefront_size: 64
amdhsa.target:   amdgcn-amd-amdhsa--gfx900
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
