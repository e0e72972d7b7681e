defaults:
  header: "tracksRegLiveness: true"

64-bit sums and selects:
  targets: gfx700 gfx900 gfx942 gfx1200,+wavefrontsize64
  decides: scalar-64-bit-sum vector-64-bit-sum vector-64-bit-select
  code: |
    %ss2 = S_<n=ADD|SUB>_U64_PSEUDO %ss0, <k=%ss1|5|-3>
    %vv2 = V_<n>_U64_PSEUDO <k:%ss0, %ss1|%vv0, 5|%vv0, %vv1>
    %vv3 = V_CNDMASK_B64_PSEUDO <k:%vv0, %vv1|-2, %vv1|%vv0, 7>, %m0

64-bit sums in one instruction:
  targets: gfx1250
  code: "%vv2 = V_<ADD|SUB>_U64_PSEUDO <%vv0|%ss0>, %vv1"

scalar sums with a carry:
  targets: gfx700 gfx803 gfx1030
  decides: scalar-carry
  code: |
    %s2, %m1 = S_U<n=ADD|SUB>O_PSEUDO %s0, <k=%s1|5>
    %s3, %m2 = S_<n>_CO_PSEUDO %s0, <k>, %m1

vector sums with a carry:
  targets: gfx900 gfx1030,+wavefrontsize64
  decides: vector-carry
  code: |
    %v2 = V_<ADD|SUB|SUBREV>_CO_U32_e32 <%v0|%s0|100>, %v1

indexing:
  targets: gfx803 gfx900
  decides: index-registers
  code: |
    %v1 = SI_INDIRECT_SRC_V4 %vq0, <k=%s0|%v0>, <n=-1|0|3|4>
    %vq1 = SI_INDIRECT_DST_V4 %vq0, <k>, <n>, %v9

the end of a block or a wave:
  targets: gfx900 gfx1100
  decides: trap kill undefined-branch
  code: |
    <ENDPGM_TRAP|SIMULATED_TRAP|SI_KILL_I1_PSEUDO %m0, 0|SI_KILL_F32_COND_IMM_PSEUDO %v0, 0, 3>
    <|S_NOP 0|bb.1:; SI_BR_UNDEF %bb.1; bb.2:>

the state of the wave:
  targets: gfx900 gfx1200
  decides: set-mode set-m0 lds-size
  header: "machineFunctionInfo: { ldsSize: 96 }"
  code: |
    %s0 = <S_MOV_B32 173|COPY %s9>
    S_SETREG_B32 %s0, <6145|6401|14337|2049|2177|6209|16385|6146|6177|6657|6465>
    SI_INIT_M0 %s0
    %s1 = GET_GROUPSTATICSIZE

counters, barriers and ballots:
  targets: gfx1200
  decides: cycle-count barrier-result inverse-ballot
  code: |
    %ss0 = GET_SHADERCYCLESHILO
    S_BARRIER_SIGNAL_ISFIRST_IMM -1
    %s1 = S_INVERSE_BALLOT_U32 %s0
    SI_INIT_M0 5

the registers of a kernel:
  targets: gfx900 gfx1030 gfx1100
  decides: name-register
  fields: scratchRSrcReg stackPtrOffsetReg frameOffsetReg sgprForEXECCopy occupancy
  signature: amdgpu_kernel void @f() <|"frame-pointer"="all"|"amdgpu-num-sgpr"="47">
  header: |
    stack: <[]|[{ id: 0, size: 4, alignment: 4 }]>
    machineFunctionInfo:
      isEntryFunction: true
      ldsSize: <0|40000>
      argumentInfo: { privateSegmentBuffer: { reg: 's[0:3]' } }
  code: S_NOP 0, implicit $sp_reg, implicit $fp_reg, implicit $private_rsrc_reg, implicit $vcc

tuples are aligned:
  targets: gfx908 gfx90a
  decides: align-tuples
  code: |
    %x:<vreg_64|areg_128|vgpr_32|sreg_64|av_64> = IMPLICIT_DEF
    S_ENDPGM 0

the end of a whole-wave function:
  targets: gfx1200
  decides: whole-wave-return
  code: |
    %s0 = SI_WHOLE_WAVE_FUNC_SETUP
    S_NOP 0, implicit killed %s0
    %s1 = IMPLICIT_DEF
    SI_WHOLE_WAVE_FUNC_RETURN %s1

the first vcc of a wave32 function:
  targets: gfx1030 gfx900
  code: |
    %v1 = V_CNDMASK_B32_e32 %v0, %v0, implicit undef $vcc
    INLINEASM &"", 1, implicit-def $vcc

the float mode, field by field:
  targets: gfx900 gfx1010 gfx1100
  decides: set-mode
  code: |
    %s0 = <S_MOV_B32 173|S_NOT_B32 %s9>
    S_SETREG_B32 %s0, <6145|6401|14337|-2047|2049>

a status word starts as zero:
  targets: gfx900 gfx900,-enable-prt-strict-null
  decides: clear-result
  code: |
    %d:sgpr_256 = IMPLICIT_DEF
    %r:<k=vreg_64|vreg_96|vreg_128|vreg_160|vreg_96|vreg_128|vreg_96|vreg_64|vreg_64> = IMAGE_LOAD_<k:V2|V3|V4|V5|V3|V4|V3|V2|V2>_V1 %v0, %d, <k:1|3|7|15|7|7|15|3|1>, -1, 0, 0, <1, 0|0, 1|0, 0>, 0, <k:0|0|0|0|-1|-1|-1|-1|-1> :: (dereferenceable load (s32), addrspace 8)

a gather gives four values from one channel:
  targets: gfx900
  decides: clear-result
  code: |
    %d:sgpr_256 = IMPLICIT_DEF
    %r:<k=vreg_160|vreg_128> = IMAGE_GATHER4_<k:V5|V4>_V2 %vv0, %d, %sq0, 1, 0, 0, 0, <k:1|0>, 0, 0, 0 :: (dereferenceable load (s32), addrspace 8)

a buffer load with a status word:
  targets: gfx900
  decides: clear-result
  code: |
    %r:<k=vreg_64|vreg_160|vgpr_32> = BUFFER_LOAD_<k:DWORD_TFE|DWORDX4_TFE|DWORD>_OFFSET %sq0, 0

a function with no LDS:
  targets: gfx900
  fields: occupancy
  code: "%s1 = GET_GROUPSTATICSIZE"

only tuples are aligned:
  targets: gfx90a
  code: |
    %x:<vreg_96|areg_64|agpr_32|vreg_64_align2> = IMPLICIT_DEF
    S_ENDPGM 0

halves of large constants:
  targets: gfx900
  code: |
    %ss2 = S_ADD_U64_PSEUDO %ss0, <n=1073741824|-1073741825|2147483647>
    %vv2 = V_ADD_U64_PSEUDO %vv0, <n>

what is live into the rest of a block:
  targets: gfx900
  code: |
    liveins: s[8:15], v[0:3]
    SI_KILL_I1_PSEUDO %m0, 0
    S_NOP 0, implicit undef s20
    bb.1:
    liveins: s[8:15]<|:0x00000000000000F0|:0x0000000000000FFC|:0x000000000000C003>
