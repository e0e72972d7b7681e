defaults:
  signature: amdgpu_ps void @f()
  header: "machineFunctionInfo: { isEntryFunction: true }"

loads of every kind:
  targets: gfx700 gfx803 gfx900 gfx90a,+tgsplit gfx1010 gfx1100 gfx1200
  decides: before_read before_overwrite wait_on_entry before_return
  signature: <k=amdgpu_ps|> void @f()
  header: "machineFunctionInfo: { isEntryFunction: <k:true|false> }"
  code: |
    <*25>
    S_CBRANCH_SCC1 %bb.2
    bb.1:
    <*6>
    bb.2:
    <*10>
    <S_CBRANCH_SCC1 %bb.2|>
    bb.3:
    <*6>
    <k:S_ENDPGM 0|S_SETPC_B64_return s[30:31]>
  palette: |
    v<0|1|2|3|4|5> = BUFFER_LOAD_DWORD_OFFSET s[8:11], $m0
    v<0|1|2|3|4|5> = BUFFER_LOAD_DWORD_OFFSET s[8:11], $m0
    v<0|1|2|3|4|5> = DS_READ_B32 v9
    v<0|1|2|3|4|5> = FLAT_LOAD_DWORD v[10:11] <|:: (load (s32), addrspace 1)|:: (load (s32), addrspace 3)>
    BUFFER_STORE_DWORD_OFFSET v<0|1|2|3|4|5>, s[8:11], $m0
    <DS_WRITE_B32 v9, v1|FLAT_STORE_DWORD v[10:11], v2|BUFFER_ATOMIC_ADD_OFFSET v3, s[8:11], $m0>
    <s0 = S_LOAD_DWORD_IMM s[4:5]|s1 = S_MOV_B32 s0|S_SENDMSG 1|S_SENDMSG 3|v8 = IMPLICIT_DEF>
    v<0|1|2|3|4|5|8|8> = V_MOV_B32_e32 v<0|1|2|3|4|5>
    v8 = V_MOV_B32_e32 v<0|1|2|3|4|5>

every counter has a limit:
  targets: gfx803 gfx900 gfx1010 gfx1200
  code: |
    v0 = BUFFER_LOAD_DWORD_OFFSET s[8:11], $m0
    v1 = DS_READ_B32 v9
    <n=13|15|64>* BUFFER_STORE_DWORD_OFFSET v9, s[8:11], $m0
    <n>* v2 = BUFFER_LOAD_DWORD_OFFSET s[8:11], $m0
    <n>* DS_WRITE_B32 v9, v9
    v3 = V_XOR_B32_e32 v0, v1

exports:
  targets: gfx600 gfx900 gfx1100
  decides: before_exec_change before_overwrite
  code: |
    EXP <0|11|12|16|17|31|32|63>, v0, v0, v0, v0
    <1|7>* EXP <12|32>, v1, v1, v1, v1
    v5 = V_MOV_B32_e32 v0
    v0 = V_MOV_B32_e32 0
    $exec = S_MOV_B64 -1
    S_ENDPGM 0

gfx6 reads the data of a store late:
  targets: gfx600 gfx700
  code: |
    <BUFFER_STORE_DWORD_OFFSET v0, s[8:11], 0|v0 = BUFFER_LOAD_DWORD_OFFSET s[8:11], 0>
    BUFFER_STORE_DWORD_OFFSET v1, s[8:11], 0
    <v0 = V_MOV_B32_e32 0|s8 = S_MOV_B32 0|$exec = S_MOV_B64 0>

GDS:
  targets: gfx900 gfx1030
  decides: wait_after
  code: |
    <v0 = DS_READ_B32 v9, 0, 1|v0 = DS_READ_B32 v9>
    <DS_WRITE_B32 v9, v1, 0, 1|DS_GWS_INIT v1, 0 :: (store (s32))|v2 = DS_ORDERED_COUNT v1, 0 :: (load store (s32), addrspace 2)>
    <|S_NOP 0; v1 = V_MOV_B32_e32 v0|bb.1:|v3 = IMPLICIT_DEF>
    S_ENDPGM 0

waits that stand there already:
  targets: gfx900 gfx1030
  decides: settle_existing_waits
  code: <*120>
  palette: |
    v<0|1|2> = GLOBAL_LOAD_DWORD v[10:11]
    v<3|4> = DS_READ_B32_gfx9 v9
    S_WAITCNT<|_soft|_soft> <0|3953|49279|49535|3954|65535>
    v8 = V_MOV_B32_e32 v<0|1|2|3|4|9>

waits for stores:
  targets: gfx1030 gfx1100
  code: <*60>
  palette: |
    GLOBAL_STORE_DWORD v[10:11], v9
    v0 = GLOBAL_<LOAD_DWORD v[10:11]|ATOMIC_ADD_RTN v[10:11], v9, 0, 1>
    S_WAITCNT_VSCNT<|_soft|_soft> undef $sgpr_null, <0|1|2>
    <S_WAITCNT_VSCNT s0, 0|S_BARRIER|BUFFER_GL0_INV|v8 = V_MOV_B32_e32 v0>

the counters of gfx12:
  targets: gfx1200
  signature: <k=amdgpu_ps|> void @f()
  header: "machineFunctionInfo: { isEntryFunction: <k:true|false> }"
  code: |
    <*160>
    <GLOBAL_INV 16|>
    <k:S_ENDPGM 0|S_SETPC_B64_return s[30:31]>
  palette: |
    v<0|1|2> = GLOBAL_LOAD_DWORD v[10:11]
    v<2|3|4> = DS_READ_B32_gfx9 v9
    <GLOBAL_STORE_DWORD v[10:11], v9|SCRATCH_STORE_DWORD v9, v9|GLOBAL_WB 16>
    v<0|5> = IMAGE_SAMPLE_V1_V1_gfx12 v9, s[8:15], s[16:19], 1 :: (load (s32))
    v<1|5> = IMAGE_LOAD_V1_V1_gfx12 v9, s[8:15], 1 :: (load (s32))
    <s0 = S_LOAD_DWORD_IMM s[4:5]|s0 = S_SENDMSG_RTN_B32 128|s1 = S_MOV_B32 s0>
    S_WAIT_<LOAD|DS|STORE|SAMPLE|KM|BVH>CNT_soft <0|1>
    v8 = V_XOR_B32_e32 v<0|1|2|5>, v<3|4|9>
    v8 = V_XOR_B32_e32 v<0|1|2|5>, v<3|4|9>

paired waits of gfx12:
  targets: gfx1200
  code: |
    v0 = GLOBAL_LOAD_DWORD v[10:11]
    v3 = DS_READ_B32_gfx9 v9
    <0|33>* v1 = GLOBAL_LOAD_DWORD v[10:11]
    <1|34>* DS_WRITE_B32_gfx9 v9, v9
    <|S_WAIT_LOADCNT_DSCNT 8739|S_WAIT_STORECNT_DSCNT 258; S_NOP 0|S_WAITCNT 0|S_WAIT_EXPCNT 3>
    v8 = V_XOR_B32_e32 v0, v3

only an invalidation is in flight at the return:
  targets: gfx1200
  signature: void @f()
  header: "alignment: 1"
  code: |
    <|v0 = GLOBAL_LOAD_DWORD v[10:11]>
    GLOBAL_INV 16
    <|v1 = V_MOV_B32_e32 v0>
    S_SETPC_B64_return s[30:31]

split barriers:
  targets: gfx1200
  code: |
    S_BARRIER_SIGNAL_ISFIRST_IMM -1
    <|S_BARRIER_WAIT -1|S_BARRIER_WAIT -2|s0 = S_LOAD_DWORD_IMM s[4:5]; S_BARRIER_WAIT -1>
    s1 = S_CSELECT_B32 1, 0

samples and loads return through different queues:
  targets: gfx1100 gfx1150
  code: |
    v0 = <IMAGE_SAMPLE_V1_V1_gfx11 v9, s[8:15], s[16:19], 1|IMAGE_SAMPLE_D_V1_V3_gfx11 v[9:11], s[8:15], s[16:19], 1|GLOBAL_LOAD_DWORD v[10:11]> :: (load (s32))
    <|bb.1:>
    v0 = <IMAGE_SAMPLE_V1_V1_gfx11 v9, s[8:15], s[16:19], 1|IMAGE_SAMPLE_D_V1_V3_gfx11 v[9:11], s[8:15], s[16:19], 1|GLOBAL_LOAD_DWORD v[10:11]> :: (load (s32))

parameter loads:
  targets: gfx1100
  code: |
    v0 = LDS_PARAM_LOAD
    v1 = LDS_PARAM_LOAD
    v2 = <V_INTERP_P10_F32_inreg 0, v0, 0, v9, 0, v0, 0, 7|V_INTERP_P10_F32_inreg 0, v9, 0, v9, 0, v9, 0, 1|V_MOV_B32_e32 v9>
    v3 = V_MOV_B32_e32 v<0|1>

half registers:
  targets: gfx1100,+real-true16 gfx1200,+real-true16
  code: |
    $vgpr0_lo16 = GLOBAL_LOAD_SHORT_D16_t16 v[10:11]
    $vgpr1_lo16 = V_MOV_B16_t16_e64 0, $vgpr0_<lo|hi>16

barriers, invalidations and messages:
  targets: gfx803 gfx90a gfx1030 gfx1100
  decides: before_barrier before_invalidate before_message
  code: |
    v0 = BUFFER_LOAD_DWORD_OFFSET s[8:11], 0
    BUFFER_STORE_DWORD_OFFSET v9, s[8:11], 0
    <S_BARRIER|BUFFER_WBINVL1|S_SENDMSG 3|S_SENDMSG 19|S_SENDMSG 2|S_SENDMSG 11|S_SENDMSGHALT 4>

loads into LDS:
  targets: gfx900
  decides: before_lds_access before_release
  code: |
    BUFFER_LOAD_DWORD_LDS_OFFSET s[8:11], 0 :: (load (s32), addrspace 1), (store (s32), addrspace 3)
    <|v5 = GLOBAL_LOAD_DWORD v[10:11]>
    <v0 = DS_READ_B32_gfx9 v9 :: (load (s32), addrspace 3)|v0 = FLAT_LOAD_DWORD v[10:11] :: (load (s32))|v0 = GLOBAL_LOAD_DWORD v[10:11] :: (load (s32), addrspace 1)|S_WAITCNT_lds_direct; S_NOP 0>

vccz:
  targets: gfx700 gfx803 gfx900 gfx1010,+wavefrontsize64
  decides: refresh_vccz
  code: |
    <|s0 = S_LOAD_DWORD_IMM s[4:5]>
    <|$vcc = S_MOV_B64 0|$vcc_lo = S_MOV_B32 0|$vcc = S_MOV_B64 0; $vcc_hi = S_MOV_B32 0|$vcc = S_MOV_B64 0; s0 = S_LOAD_DWORD_IMM s[4:5]>
    S_CBRANCH_VCC<Z %bb.1|NZ %bb.1, implicit undef $vcc>
    bb.1:

a wait before a loop:
  targets: gfx900 gfx1030 gfx1200
  decides: before_loop
  sample: 20
  code: |
    v0 = GLOBAL_LOAD_DWORD v[10:11]
    <|S_BRANCH %bb.1>
    bb.1:
    <|GLOBAL_STORE_DWORD v[10:11], v9>
    <|v1 = GLOBAL_LOAD_DWORD v[10:11]>
    v2 = V_XOR_B32_e32 v<0|0|0|9>, v<9|9|9|1>
    S_CBRANCH_SCC1 %bb.1
    bb.2:
    S_ENDPGM 0

a store after a scalar load of its address:
  targets: gfx900 gfx1200
  decides: before_store
  signature: amdgpu_kernel void @f(ptr addrspace(1) %p, ptr addrspace(1) %q)
  code: |
    s0 = S_LOAD_DWORD_IMM s[4:5] :: (<|invariant> load (s32) from %ir.p, addrspace 1)
    <|S_CBRANCH_SCC1 %bb.2>
    bb.1:
    GLOBAL_STORE_DWORD v[10:11], v9 :: (store (s32) into %ir.<p|q>, addrspace 1)
    bb.2:
    s1 = S_LOAD_DWORD_IMM s[4:5]
    GLOBAL_STORE_DWORD v[10:11], v9 :: (store (s32) into %ir.p, addrspace 1)

calls:
  targets: gfx900 gfx1200
  decides: before_call
  code: |
    v0 = GLOBAL_LOAD_DWORD v[10:11]
    s[<4:5|6:7|30:31>] = S_LOAD_DWORDX2_IMM s[8:9]
    s[30:31] = SI_CALL s[4:5], 0, csr_amdgpu, implicit v0, implicit s[6:7]
    v1 = V_MOV_B32_e32 v0

scalar stores:
  targets: gfx803
  decides: write_back_scalar_cache
  code: |
    <|S_DCACHE_WB>
    S_STORE_DWORD_IMM s0, s[4:5]
    <|S_DCACHE_WB|bb.1:>
    <S_ENDPGM 0|SI_RETURN_TO_EPILOG>

releasing VGPRs:
  targets: gfx1030 gfx1100 gfx1200
  decides: release_vgprs
  sample: 24
  signature: amdgpu_ps void @f() <|"amdgpu-no-flat-scratch-init"||noinline optnone>
  code: |
    v<95|96|200> = V_MOV_B32_e32 0
    <GLOBAL_STORE_DWORD v[10:11], v9|GLOBAL_STORE_DWORD v[10:11], v9|SCRATCH_STORE_DWORD v9, v9|FLAT_STORE_DWORD v[10:11], v9|FLAT_STORE_DWORD v[10:11], v9 :: (store (s32), addrspace 1)|S_NOP 0>
    S_ENDPGM 0

dynamic VGPRs:
  targets: gfx1200
  signature: amdgpu_cs void @f() "amdgpu-dynamic-vgpr-block-size"="<0|16>"
  code: S_ENDPGM 0

precise memory:
  targets: gfx900,+precise-memory gfx1100,+precise-memory
  decides: wait_after
  code: |
    v0 = GLOBAL_LOAD_DWORD v[10:11]
    GLOBAL_STORE_DWORD v[10:11], v9
    v1 = GLOBAL_ATOMIC_ADD_RTN v[10:11], v9, 0, 1
    s0 = S_LOAD_DWORD_IMM s[4:5]
    S_ENDPGM 0

exports of each kind keep their own order:
  targets: gfx900
  code: |
    EXP <0|12|16|32|63>, v0, v0, v0, v0
    EXP <0|11|12|16|17|20|31|32|33|63>, v1, v1, v1, v1
    v0 = V_MOV_B32_e32 0

the export counter fills up:
  targets: gfx900
  code: |
    EXP 32, v0, v0, v0, v0
    <5|6|7|8>* EXP 33, v1, v1, v1, v1
    v0 = V_MOV_B32_e32 0

the last count that fits:
  targets: gfx803 gfx900
  code: |
    v1 = DS_READ_B32 v9
    <13|14|15|16>* DS_WRITE_B32 v9, v9
    v3 = V_NOT_B32_e32 v1

what a flat access counts in:
  targets: gfx900 gfx90a,+tgsplit gfx1010
  code: |
    v0 = <GLOBAL_LOAD_DWORD v[10:11]|DS_READ_B32_gfx9 v9>
    v1 = FLAT_LOAD_DWORD v[10:11] <|:: (load (s32), addrspace 3)|:: (load (s32), addrspace 1)>
    <|v2 = GLOBAL_LOAD_DWORD v[10:11]; v3 = DS_READ_B32_gfx9 v9>
    v4 = V_NOT_B32_e32 v<0|1>

a loop that reads a scalar:
  targets: gfx900
  code: |
    v0 = GLOBAL_LOAD_DWORD v[10:11]
    bb.1:
    GLOBAL_STORE_DWORD_SADDR v10, v9, s[4:5]
    <v2 = V_XOR_B32_e32 s0, v0|v2 = FLAT_LOAD_DWORD v[0:1] :: (load (s32), addrspace 3)>
    S_CBRANCH_SCC1 %bb.1
    bb.2:
    S_ENDPGM 0

which queue wrote a register last:
  targets: gfx1030
  code: |
    v0 = <IMAGE_SAMPLE_V1_V1_gfx10 v9, s[8:15], s[16:19], 1 :: (load (s32))|GLOBAL_LOAD_DWORD v[10:11]>
    <|v1 = V_NOT_B32_e32 v0>
    S_CBRANCH_SCC1 %bb.2
    bb.1:
    <|v0 = IMAGE_SAMPLE_V1_V1_gfx10 v9, s[8:15], s[16:19], 1 :: (load (s32))|v0 = GLOBAL_LOAD_DWORD v[10:11]>
    bb.2:
    v0 = GLOBAL_LOAD_DWORD v[10:11]
    v0 = GLOBAL_LOAD_DWORD v[10:11]

a load that keeps the other half:
  targets: gfx900 gfx906,+sramecc gfx1030
  code: |
    v0 = GLOBAL_LOAD_SHORT_D16 v[10:11], 0, 0, v0
    v0 = <GLOBAL_LOAD_SHORT_D16_HI v[10:11], 0, 0, v0|DS_READ_U16_D16_HI v9, 0, 0, v0|V_MAC_F32_e32 v1, v1, v0>

stores before a barrier:
  targets: gfx1010,-back-off-barrier gfx1100,-back-off-barrier
  code: GLOBAL_STORE_DWORD v[10:11], v9; S_BARRIER

stores across a call:
  targets: gfx1030 gfx1030,+precise-memory
  code: |
    <GLOBAL_STORE_DWORD v[10:11], v9|v1 = GLOBAL_LOAD_DWORD v[10:11]>
    s[30:31] = SI_CALL s[4:5], 0, csr_amdgpu
    S_WAITCNT_VSCNT_soft undef $sgpr_null, 0
    S_NOP 0

vccz is set afresh once:
  targets: gfx700
  code: |
    s0 = S_LOAD_DWORD_IMM s[4:5]
    S_CBRANCH_VCCZ %bb.1
    S_CBRANCH_VCCNZ %bb.2
    bb.1:
    bb.2:

the end of the program is in the next block:
  targets: gfx1100
  code: |
    S_NOP 1
    bb.1:
    DS_GWS_INIT v1, 0 :: (store (s32))
    bb.2:
    <|S_NOP 2>
    S_ENDPGM 0
