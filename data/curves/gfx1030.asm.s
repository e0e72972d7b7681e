; Made by: amdgpu_lab.llvm.prepare('curves.cl', mcpu='gfx1030').ir | llc-22 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx1030 - -o -
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1030"
	.amdhsa_code_object_version 6
	.text
	.protected	curves                  ; -- Begin function curves
	.globl	curves
	.p2align	8
	.type	curves,@function
curves:                                 ; @curves
; %bb.0:                                ; %entry
	s_clause 0x3
	s_load_dword s8, s[4:5], 0x2c
	s_load_dword s7, s[4:5], 0x18
	s_load_dwordx4 s[0:3], s[4:5], 0x0
	s_load_dwordx2 s[4:5], s[4:5], 0x10
	s_waitcnt lgkmcnt(0)
	s_and_b32 s8, s8, 0xffff
	s_cmp_eq_u32 s7, 0
	v_mad_u64_u32 v[32:33], null, s6, s8, v[0:1]
	s_cbranch_scc1 .LBB0_3
; %bb.1:                                ; %for.cond11.i.preheader.preheader
	v_lshlrev_b32_e32 v33, 5, v32
	v_mov_b32_e32 v34, 0
	v_lshlrev_b64 v[0:1], 2, v[33:34]
	v_add_co_u32 v28, vcc_lo, s0, v0
	v_add_co_ci_u32_e64 v29, null, s1, v1, vcc_lo
	s_clause 0x7
	global_load_dwordx4 v[0:3], v[28:29], off
	global_load_dwordx4 v[4:7], v[28:29], off offset:16
	global_load_dwordx4 v[8:11], v[28:29], off offset:32
	global_load_dwordx4 v[12:15], v[28:29], off offset:48
	global_load_dwordx4 v[16:19], v[28:29], off offset:64
	global_load_dwordx4 v[20:23], v[28:29], off offset:80
	global_load_dwordx4 v[24:27], v[28:29], off offset:96
	global_load_dwordx4 v[28:31], v[28:29], off offset:112
.LBB0_2:                                ; %for.cond11.i.preheader
                                        ; =>This Inner Loop Header: Depth=1
	s_load_dword s0, s[2:3], 0x0
	s_add_i32 s7, s7, -1
	s_add_u32 s2, s2, 4
	s_addc_u32 s3, s3, 0
	s_cmp_lg_u32 s7, 0
	s_waitcnt vmcnt(7) lgkmcnt(0)
	v_fma_f32 v33, 0, s0, v0
	v_fma_f32 v33, s0, v33, v1
	v_fma_f32 v33, s0, v33, v2
	v_fma_f32 v33, s0, v33, v3
	s_waitcnt vmcnt(6)
	v_fma_f32 v33, s0, v33, v4
	v_fma_f32 v33, s0, v33, v5
	v_fma_f32 v33, s0, v33, v6
	v_fma_f32 v33, s0, v33, v7
	s_waitcnt vmcnt(5)
	v_fma_f32 v33, s0, v33, v8
	v_fma_f32 v33, s0, v33, v9
	v_fma_f32 v33, s0, v33, v10
	v_fma_f32 v33, s0, v33, v11
	s_waitcnt vmcnt(4)
	v_fma_f32 v33, s0, v33, v12
	v_fma_f32 v33, s0, v33, v13
	v_fma_f32 v33, s0, v33, v14
	v_fma_f32 v33, s0, v33, v15
	s_waitcnt vmcnt(3)
	v_fma_f32 v33, s0, v33, v16
	v_fma_f32 v33, s0, v33, v17
	v_fma_f32 v33, s0, v33, v18
	v_fma_f32 v33, s0, v33, v19
	s_waitcnt vmcnt(2)
	v_fma_f32 v33, s0, v33, v20
	v_fma_f32 v33, s0, v33, v21
	v_fma_f32 v33, s0, v33, v22
	v_fma_f32 v33, s0, v33, v23
	s_waitcnt vmcnt(1)
	v_fma_f32 v33, s0, v33, v24
	v_fma_f32 v33, s0, v33, v25
	v_fma_f32 v33, s0, v33, v26
	v_fma_f32 v33, s0, v33, v27
	s_waitcnt vmcnt(0)
	v_fma_f32 v33, s0, v33, v28
	v_fma_f32 v33, s0, v33, v29
	v_fma_f32 v33, s0, v33, v30
	v_fma_f32 v33, s0, v33, v31
	v_add_f32_e32 v34, v34, v33
	s_cbranch_scc1 .LBB0_2
	s_branch .LBB0_4
.LBB0_3:
	v_mov_b32_e32 v34, 0
.LBB0_4:                                ; %curves.exit
	v_mov_b32_e32 v33, 0
	v_lshlrev_b64 v[0:1], 2, v[32:33]
	v_add_co_u32 v0, vcc_lo, s4, v0
	v_add_co_ci_u32_e64 v1, null, s5, v1, vcc_lo
	global_store_dword v[0:1], v34, off
	s_endpgm
	.section	.rodata,"a",@progbits
	.p2align	6, 0x0
	.amdhsa_kernel curves
		.amdhsa_group_segment_fixed_size 0
		.amdhsa_private_segment_fixed_size 0
		.amdhsa_kernarg_size 288
		.amdhsa_user_sgpr_count 6
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 0
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_system_sgpr_private_segment_wavefront_offset 0
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 35
		.amdhsa_next_free_sgpr 9
		.amdhsa_reserve_vcc 1
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 1
		.amdhsa_shared_vgpr_count 0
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
	.size	curves, .Lfunc_end0-curves
                                        ; -- End function
	.set curves.num_vgpr, 35
	.set curves.num_agpr, 0
	.set curves.numbered_sgpr, 9
	.set curves.num_named_barrier, 0
	.set curves.private_seg_size, 0
	.set curves.uses_vcc, 1
	.set curves.uses_flat_scratch, 0
	.set curves.has_dyn_sized_stack, 0
	.set curves.has_recursion, 0
	.set curves.has_indirect_call, 0
	.section	.AMDGPU.csdata,"",@progbits
; Kernel info:
; codeLenInByte = 532
; TotalNumSgprs: 11
; NumVgprs: 35
; ScratchSize: 0
; MemoryBound: 1
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 0 bytes/workgroup (compile time only)
; SGPRBlocks: 0
; VGPRBlocks: 4
; NumSGPRsForWavesPerEU: 11
; NumVGPRsForWavesPerEU: 35
; Occupancy: 16
; WaveLimiterHint : 0
; COMPUTE_PGM_RSRC2:SCRATCH_EN: 0
; COMPUTE_PGM_RSRC2:USER_SGPR: 6
; COMPUTE_PGM_RSRC2:TRAP_HANDLER: 0
; COMPUTE_PGM_RSRC2:TGID_X_EN: 1
; COMPUTE_PGM_RSRC2:TGID_Y_EN: 0
; COMPUTE_PGM_RSRC2:TGID_Z_EN: 0
; COMPUTE_PGM_RSRC2:TIDIG_COMP_CNT: 0
	.text
	.p2alignl 6, 3214868480
	.fill 48, 4, 3214868480
	.section	.AMDGPU.gpr_maximums,"",@progbits
	.set amdgpu.max_num_vgpr, 0
	.set amdgpu.max_num_agpr, 0
	.set amdgpu.max_num_sgpr, 0
	.set amdgpu.max_num_named_barrier, 0
	.text
	.ident	"Debian clang version 22.1.8 (1~deb12u1)"
	.section	".note.GNU-stack","",@progbits
	.amdgpu_metadata
---
amdhsa.kernels:
  - .args:
      - .address_space:  global
        .is_const:       true
        .name:           coefficients
        .offset:         0
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .address_space:  global
        .is_const:       true
        .name:           points
        .offset:         8
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .address_space:  global
        .name:           sums
        .offset:         16
        .size:           8
        .type_name:      'float*'
        .value_kind:     global_buffer
      - .name:           count
        .offset:         24
        .size:           4
        .type_name:      uint
        .value_kind:     by_value
      - .offset:         32
        .size:           4
        .value_kind:     hidden_block_count_x
      - .offset:         36
        .size:           4
        .value_kind:     hidden_block_count_y
      - .offset:         40
        .size:           4
        .value_kind:     hidden_block_count_z
      - .offset:         44
        .size:           2
        .value_kind:     hidden_group_size_x
      - .offset:         46
        .size:           2
        .value_kind:     hidden_group_size_y
      - .offset:         48
        .size:           2
        .value_kind:     hidden_group_size_z
      - .offset:         50
        .size:           2
        .value_kind:     hidden_remainder_x
      - .offset:         52
        .size:           2
        .value_kind:     hidden_remainder_y
      - .offset:         54
        .size:           2
        .value_kind:     hidden_remainder_z
      - .offset:         72
        .size:           8
        .value_kind:     hidden_global_offset_x
      - .offset:         80
        .size:           8
        .value_kind:     hidden_global_offset_y
      - .offset:         88
        .size:           8
        .value_kind:     hidden_global_offset_z
      - .offset:         96
        .size:           2
        .value_kind:     hidden_grid_dims
    .group_segment_fixed_size: 0
    .kernarg_segment_align: 8
    .kernarg_segment_size: 288
    .language:       OpenCL C
    .language_version:
      - 2
      - 0
    .max_flat_workgroup_size: 256
    .name:           curves
    .private_segment_fixed_size: 0
    .sgpr_count:     11
    .sgpr_spill_count: 0
    .symbol:         curves.kd
    .uniform_work_group_size: 1
    .uses_dynamic_stack: false
    .vgpr_count:     35
    .vgpr_spill_count: 0
    .wavefront_size: 32
    .workgroup_processor_mode: 1
amdhsa.target:   amdgcn-amd-amdhsa--gfx1030
amdhsa.version:
  - 1
  - 2
...

	.end_amdgpu_metadata
