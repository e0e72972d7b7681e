defaults:
  targets: gfx900
  header: "tracksRegLiveness: true"

bitwise arithmetic on constants:
  decides: evaluate !scc-unused
  code: |
    %s0 = S_MOV_B32 <a=-2023406815|252645171>
    %s1 = S_MOV_B32 <a:49|-1431655698>
    %s2 = S_<AND_B32|OR_B32|XOR_B32|XNOR_B32|NAND_B32|NOR_B32|ANDN2_B32|ORN2_B32|LSHL_B32|LSHR_B32|ASHR_I32> %s0, %s1, implicit-def dead $scc
    %s3 = S_NOT_B32 %s0<a:|, implicit-def dead $scc>
    S_ENDPGM 0, implicit %s2, implicit %s3

vector shifts of constants:
  code: |
    %v0 = V_MOV_B32_e32 <49|14|31>
    %v1 = V_MOV_B32_e32 -2023406815
    %v2 = V_<LSHLREV_B32|LSHRREV_B32|ASHRREV_I32>_e64 %v0, %v1
    S_ENDPGM 0, implicit %v2

one constant decides:
  code: |
    %v0 = V_MOV_B32_e32 <n=0|0|0|-1|-1|1|1|1>
    %v2 = V_<n:AND|OR|XOR|AND|XOR|AND|OR|XOR>_B32_e64 <%v0, %v1|%v1, %v0>
    S_ENDPGM 0, implicit %v2

halves of a constant:
  decides: fold-constant -fold-copy
  code: |
    %ss0 = <S_MOV_B64_IMM_PSEUDO 21474836487|S_MOV_B64 -1|COPY %ss9>
    %s1 = S_ADD_I32 %ss0.sub<0|1>, %s8
    %s2 = S_XOR_B32 %ss0.sub1, 3, implicit-def dead $scc
    S_ENDPGM 0, implicit %s1, implicit %s2

room in the encoding:
  targets: gfx803 gfx900 gfx1030
  decides: fold-constant fold-copy commute change-opcode remove-move !literal !constant-bus
  sample: 70
  code: |
    %v0 = <V_MOV_B32_e32 64|V_MOV_B32_e32 65|V_MOV_B32_e32 1065353216|COPY %s0|COPY %ss0.sub1|V_MOV_B32_e32 %s0|COPY %v7>
    %v1 = <V_MOV_B32_e32 -17|V_MOV_B32_e32 65|V_MOV_B32_e32 -16|COPY %s1|COPY %s0|V_NOT_B32_e32 %v8>
    %v2 = V_SUB_F32_e32 <%v0, %v1|%v1, %v0|%v9, %v0>
    %v3 = V_MAC_F32_e64 0, %v9, 0, <%v9|%v1>, 0, %v0
    %v4 = V_MAD_U32_U24_e64 %v0, %v1, <%v0|%v9|%s0>
    %v5 = V_MUL_F32_e64 1, <%v0|%v9>, 2, %v1
    %m0 = V_CMP_LT_U32_e64 %v1, %v0
    $vcc = COPY %ss0
    %v6 = V_ADDC_U32_e32 %v0, %v9
    S_ENDPGM 0, implicit %v2, implicit %v3, implicit %v4, implicit %v5, implicit %m0, implicit %v6

literals of scalar instructions:
  targets: gfx1200
  code: |
    %s0 = S_MOV_B32 <1000|7>
    %s1 = S_MOV_B32 <1000|2000>
    %s2 = S_ADD_I32 %s0, %s1
    S_CMP_LT_U32 %s0, %s1
    S_SETREG_B32<|_mode> %s0, 1
    %s3 = S_FMAC_F32 %s8, %s9, %s1
    S_ENDPGM 0, implicit %s2, implicit %s3

64-bit constants:
  targets: gfx900 gfx1030 gfx1250
  code: |
    %ss0 = S_MOV_B64_IMM_PSEUDO <-16|-17|2147483647|2147483648|4294967295|4294967296|-2147483648|-2147483649|4607182418800017408|4614253070214989087|4614253069134970880|4613937818241073152|4620693217682128896>
    %ss1 = S_AND_B64 %ss0, %ss9
    %vv0 = COPY %ss0
    %vv1 = V_FMA_F64_e64 0, %vv0, 0, %vv9, 0, %vv9
    %vv2 = V_LSHRREV_B64_e64 <1|%s8>, %vv0
    S_ENDPGM 0, implicit %ss1, implicit %vv1, implicit %vv2

an add with carry:
  decides: shrink !vcc-free
  sample: 80
  code: |
    %s0 = S_MOV_B32 1000
    <n=|$vcc = S_MOV_B64 0|dead $vcc = S_MOV_B64 0|$vcc = S_MOV_B64 0; S_NOP 0, implicit killed $vcc|$vcc = S_MOV_B64 0; S_NOP 0, implicit $vcc|dead $vcc_lo = S_MOV_B32 0>
    <0|0|14|15|16>* S_NOP 0
    %v1, %m0 = V_<ADD|SUB|SUBREV>_CO_U32_e64 <%s0, %v0|%v0, %s0|%s0, %v0|%s0, %s0|%s0, 5>
    <0|13|14|15|16|17>* S_NOP 0
    <n:|S_NOP 0, implicit $vcc|$vcc = S_MOV_B64 0|||>
    S_ENDPGM 0, implicit %v1<|, implicit %m0>

vcc across blocks:
  code: |
    <n=|$vcc = S_MOV_B64 0|$vcc = S_MOV_B64 0>
    bb.1:
    <n:|liveins: $vcc|liveins: $vcc>
    %s0 = S_MOV_B32 1000
    %v1, %m0 = V_ADD_CO_U32_e64 %s0, %v0
    <0|20>* S_NOP 0
    bb.2:
    <n:||liveins: $vcc>
    S_ENDPGM 0, implicit %v1

selects:
  decides: needless-select !no-modifiers
  code: |
    %v0 = V_MOV_B32_e32 3
    %v1 = V_MOV_B32_e32 <3|4>
    %v2 = V_CNDMASK_B32_e64 <0|1>, <%v0, 0, %v1|%v9, 0, %v9|3, 0, %v1|%v9, 0, %v8|3, 0, 3>, %m0
    S_ENDPGM 0, implicit %v2

a select of 64 bits:
  not_like_llc: it moves only 32
  code: |
    %vv2 = V_CNDMASK_B64_PSEUDO -2, -2, %m0
    S_ENDPGM 0, implicit %vv2

a mask of the low half:
  targets: gfx803 gfx900 gfx1030
  decides: needless-mask !high-bits-zero
  code: |
    %v1 = <V_ADD_F16_e32 %v0, %v0|V_MADAK_F16 %v0, %v0, 1234|V_NOT_B32_e32 %v0>
    %v2 = V_AND_B32_e32 <65535|65534>, <|killed> %v1
    S_ENDPGM 0, implicit killed %v2

clamps:
  decides: fold-clamp -fold-clamp !single-user !float-exceptions
  sample: 60
  code: |
    %v1 = <nofpexcept V_ADD_F32_e64 0, %v0, 0, %v0|nofpexcept V_MAC_F32_e64 0, %v0, 0, %v0, 0, %v9|nofpexcept V_RCP_F32_e64 0, %v0|V_RCP_F32_e64 0, %v0|V_ADD_U32_e64 %v0, %v0|V_NOT_B32_e32 %v0>
    <n=|%v3 = COPY %v1|>
    %v2 = <nofpexcept|nofpexcept|nofpexcept|> V_MAX_F32_e64 <m=0|0|0|0|1>, <n:%v1|%v3|%v1>, <m>, <n:%v1|%v3|%v1>, <1|1|1|1|1, 1|0>
    S_ENDPGM 0, implicit %v2<|||, implicit %v1>

clamps of other types:
  targets: gfx900 gfx1030
  code: |
    %v1 = nofpexcept <V_PK_ADD_F16 8, %v0, 8, %v0|V_MUL_F16_e64 0, %v0, 0, %v0>
    %v2 = nofpexcept <V_PK_MAX_F16 8, %v1, 8, %v1, 1|V_PK_MAX_F16 0, %v1, 0, %v1, 1|V_MAX_F16_e64 0, %v1, 0, %v1, 1|V_MAX_F16_e64 0, %v1, 0, %v0, 1>
    S_ENDPGM 0, implicit %v2

output multipliers:
  targets: gfx900 gfx1200
  decides: fold-omod -fold-omod !float-mode
  sample: 60
  signature: <amdgpu_ps|amdgpu_ps|amdgpu_ps|> void @f()
  header: |
    machineFunctionInfo:
      mode: { ieee: <false|false|false|true>, fp32-output-denormals: <false|false|false|true>, fp64-fp16-output-denormals: <false|true> }
  code: |
    %v1 = <nofpexcept|nofpexcept|nofpexcept|> V_RCP_F32_e64 0, %v0, <0, 0|0, 0|0, 0|0, 0|1, 0|0, 1>
    %v2 = <nsz|nsz|nsz|> <nofpexcept|nofpexcept|> <V_ADD_F32_e64 0, %v1, 0, %v1|V_MUL_F32_e64 0, 1073741824, 0, %v1|V_MUL_F32_e64 0, %v1, 0, 1082130432|V_MUL_F32_e64 0, 1056964608, 0, %v1|V_MUL_F32_e64 0, 1065353216, 0, %v1|V_MUL_F32_e64 0, %v1, 0, %v1|V_ADD_F32_e64 1, %v1, 0, %v1>
    S_ENDPGM 0, implicit %v2

multipliers of other types:
  decides: fold-omod
  header: |
    machineFunctionInfo:
      mode: { ieee: false, fp32-output-denormals: <true|false>, fp64-fp16-output-denormals: <false|true> }
  code: |
    %v1 = nofpexcept V_RCP_F16_e64 0, %v0
    %v2 = nsz nofpexcept V_MUL_F16_e64 0, <n=16384|17408|14336>, 0, %v1
    %vv1 = nofpexcept V_RCP_F64_e64 0, %vv0
    %vv2 = nsz nofpexcept V_MUL_F64_e64 0, <n:4611686018427387904|4616189618054758400|4602678819172646912>, 0, %vv1
    %v3 = nofpexcept V_RCP_F32_e64 0, %v0
    %v4 = nsz nofpexcept V_MUL_F32_e64 0, <n:1073741824|1082130432|1056964608>, 0, %v3
    S_ENDPGM 0, implicit %v2, implicit %vv2, implicit %v4

a scalar result that is clamped:
  targets: gfx1200
  code: |
    %s1:sreg_32_xexec = nofpexcept V_S_RCP_F32_e64 0, %s0
    %v2 = nofpexcept V_MAX_F32_e64 0, %s1, 0, %s1, 1
    %s3 = S_MOV_B32 15360
    %s4:sreg_32_xexec = V_S_RCP_F16_e64 0, %s3
    S_ENDPGM 0, implicit %v2, implicit %s4

packed constants:
  targets: gfx900 gfx1100
  decides: fold-packed-constant
  sample: 100
  code: |
    %s0 = S_MOV_B32 <1006648320|15360|1006632960|65537|65536|-65537|-1|-2097184|65504|-2097152|1065369472|131073|305419896|-1048592|4194368>
    %v1 = V_PK_<ADD_U16|SUB_U16|ADD_F16|MUL_LO_U16> <8, %v0, 8, %s0|8, %s0, 8, %v0|8, %v0, 0, %s0|8, %v0, 12, %s0|8, %v0, 4, %s0|8, %v0, 8, %s0, 1|8, %v0, 11, %s0>
    S_ENDPGM 0, implicit %v1

packed constants in a dot product:
  targets: gfx906 gfx942 gfx1100
  code: |
    %s0 = S_MOV_B32 <1006648320|15360>
    %v1 = V_DOT2_F32_F16 8, %s0, 8, %v0, 8, %v0
    S_ENDPGM 0, implicit %v1

packed floats:
  targets: gfx942 gfx1250
  code: |
    %vv0 = <V_MOV_B64_PSEUDO 4575657222473777152|V_MOV_B64_PSEUDO 4294967297|V_MOV_B64_PSEUDO 8589934593|V_MOV_B64_PSEUDO 1065353216|V_MOV_B64_PSEUDO 0|COPY %ss0>
    %vv1 = V_PK_ADD_F32 <0|4|8>, %vv0, 8, %vv9
    S_ENDPGM 0, implicit %vv1

copies of constants:
  targets: gfx908 gfx90a
  decides: copy-to-move -copy-to-move bypass-copy -bypass-copy
  code: |
    %s0 = S_MOV_B32 <n=5|1000>
    %ss0 = S_MOV_B64_IMM_PSEUDO <n:5|8589934597>
    <k=%v1|%a1|%x:av_32|%s1|s0|v0|%vv1|%aa1|%x:av_64_align2|%ss1|%v1|%a1> = COPY <k:%s0|%s0|%s0|%s0|%s0|%s0|%ss0|%ss0|%ss0|%ss0|%ss0.sub1|%ss0.sub0>
    %v2 = <n:COPY %s9|COPY %s9, implicit $exec>
    <k:%v3|%v3|v3|%a3|%v3|%v3|%v3|%v3|%v3|%v3|%v3|%v3> = COPY %v2
    S_ENDPGM 0, implicit <k>, implicit <k:%v3|%v3|v3|%a3|%v3|%v3|%v3|%v3|%v3|%v3|%v3|%v3>

half registers:
  targets: gfx1100,+real-true16
  decides: widen-scalar-half
  code: |
    %s1 = COPY %s0<.lo16|>
    %v1 = COPY %s1
    %vv1 = REG_SEQUENCE %v1, %subreg.sub0, %v1, %subreg.sub1
    %h0 = COPY <%s1|%v1.lo16|%ss9.sub0>
    %h1 = COPY %h0
    S_ENDPGM 0, implicit %h1

reading a lane of a uniform value:
  decides: fold-readlane !exec-unchanged
  code: |
    %v0 = <COPY %s0|V_MOV_B32_e32 1000|COPY %v9|V_MOV_B32_e32 killed %s0>
    <|$exec = S_MOV_B64 1|bb.1:>
    %s1:sreg_32_xm0 = <V_READFIRSTLANE_B32 %v0|V_READLANE_B32 %v0, 3>
    S_ENDPGM 0, implicit %s1

m0:
  decides: repeated-m0
  code: <*50>
  palette: |
    $m0 = <S_MOV_B32 1|S_MOV_B32 1|S_MOV_B32 2|COPY %s0|COPY %s0|COPY $exec_lo>
    S_NOP 0<|, implicit $m0|, implicit-def $m0>

stack addresses:
  targets: gfx803 gfx900,+enable-flat-scratch gfx1030
  decides: vector-stack-address fold-frame-index
  header: &frame |
    tracksRegLiveness: true
    stack: [{ id: 0, size: 64, alignment: 4 }]
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', stackPtrOffsetReg: 's32' }
  sample: 40
  code: |
    %s0 = S_MOV_B32 %stack.0
    <c=|$vcc = S_MOV_B64 0>
    %s1 = S_<ADD_I32|ADD_I32|OR_B32|AND_B32|XOR_B32> <%s0, 8|8, %s0|%s0, 100|%s0, %s9><, implicit-def dead $scc|, implicit-def dead $scc|>
    %v1 = COPY %s1
    S_ENDPGM 0, implicit %v1<|||, implicit %s1><c:|, implicit $vcc>

stack addresses in accesses and adds:
  targets: gfx900 gfx1250
  decides: fold-frame-index
  header: *frame
  code: |
    %v0 = V_MOV_B32_e32 %stack.0
    %v1 = <SCRATCH_LOAD_DWORD %v0|SCRATCH_LOAD_DWORD %v0, 0, 1|V_ADD_U32_e32 8, %v0|V_ADD_U32_e64 %v0, 8|V_ADD_U32_e64 %v9, %v0|V_ADD_U32_e64 %v0, %v9|V_ADD_U32_e32 %v9, %v0>
    <|SCRATCH_STORE_DWORD %v0, %v9>
    S_ENDPGM 0, implicit %v1

stack addresses in buffer accesses:
  decides: "!stack-access"
  header: *frame
  code: |
    liveins: s[0:3], s[20:23]
    %v0 = V_MOV_B32_e32 %stack.0
    BUFFER_STORE_DWORD_OFFEN <%v0|%v9>, <%v0|%v9>, s[<0:3|20:23>], <0|4>

a scaled offset needs its VGPR:
  targets: gfx1250
  header: *frame
  code: |
    %v0 = V_MOV_B32_e32 %stack.0
    %v1 = SCRATCH_LOAD_DWORD %v0, 0, 2048
    S_ENDPGM 0, implicit %v1

splats:
  targets: gfx908 gfx90a
  decides: agpr-tuple
  sample: 40
  code: |
    %v0 = <V_MOV_B32_e32 0|V_MOV_B32_e32 1065353216|V_MOV_B32_e32 1000|V_MOV_B32_e32 -1|COPY %s0|COPY %a9>
    %v1 = <COPY %v0|COPY %v0|V_MOV_B32_e32 1072693248|V_MOV_B32_e32 0>
    %vq0 = REG_SEQUENCE %v0, %subreg.sub0, %v1, %subreg.sub1, %v0, %subreg.sub2, <%v1|%v1|%v0>, %subreg.sub3
    %aq0 = COPY %vq0
    %aq1 = V_MFMA_F32_4X4X1F32_e64 %v8, %v8, %aq0
    <n=|%vv1 = V_FMA_F64_e64 0, %vq0.sub2_sub3, 0, %vv9, 0, %vv9|%v3 = V_XOR_B32_e32 %vq0.sub1, %v8|%vv1 = COPY %vq0.sub0_sub1>
    S_ENDPGM 0, implicit %aq1<n:|, implicit %vv1|, implicit %v3|, implicit %vv1>

a tuple from AGPRs in parts of two widths:
  targets: gfx90a
  code: |
    %vv0 = COPY %aq0.sub0_sub1
    %vv1 = COPY %aq0.sub2_sub3
    %v2 = COPY %aq0.sub2
    %v3 = COPY %aq0.sub3
    %vq0 = REG_SEQUENCE %vv0, %subreg.sub0_sub1, <%vv1, %subreg.sub2_sub3|%v2, %subreg.sub2, %v3, %subreg.sub3>
    GLOBAL_STORE_DWORDX4 %vv9, %vq0

a double from two halves:
  code: |
    %v0 = V_MOV_B32_e32 <0|-1|1>
    %v1 = V_MOV_B32_e32 <1072693248|-1|0|1>
    %vv0 = REG_SEQUENCE <%v0, %subreg.sub0, %v1, %subreg.sub1|%v1, %subreg.sub1, %v0, %subreg.sub0>
    %vv1 = V_ADD_F64_e64 0, %vv0, 0, %vv9
    S_ENDPGM 0, implicit %vv1

scalar tuples for AGPRs:
  targets: gfx908 gfx90a
  code: |
    %s1 = <S_MOV_B32 7|S_MOV_B32 1000|S_NOT_B32 %s0>
    %ss0 = REG_SEQUENCE %s1, %subreg.sub0, <killed %s1|%s0>, %subreg.sub1
    <n=|%vv0 = COPY %ss0>
    %aa0 = COPY <n:%ss0|%vv0>
    S_ENDPGM 0, implicit %aa0

memory and AGPRs:
  targets: gfx908 gfx90a
  decides: agpr-store agpr-load
  code: |
    %v0 = COPY <n=%aa0.sub0|%a8|%v9|%vv7.sub0>
    %v1 = COPY %aa0.sub1
    %vv1 = REG_SEQUENCE %v0, %subreg.sub0, %v1, %subreg.sub1
    <GLOBAL_STORE_DWORDX2 %vv9, %vv1|%vv2 = COPY %vv1; GLOBAL_STORE_DWORDX2 %vv9, %vv2|GLOBAL_STORE_DWORDX2 %vv1, %vv9|DS_WRITE2_B64_gfx9 %v9, %vv1, %vv9>
    %v5 = GLOBAL_LOAD_DWORD %vv9
    <n:%a5 = COPY %v5|%a5 = COPY %v5; S_NOP 0, implicit %v5|%vv5 = REG_SEQUENCE %v5, %subreg.sub0, %v5, %subreg.sub1; %aa5 = COPY %vv5|a0 = COPY %v5>
    S_ENDPGM 0, implicit <n:%a5|%a5|%aa5|a0>

accumulators round a loop:
  targets: gfx908 gfx90a
  decides: agpr-phi share-agpr-read
  code: |
    %v0 = <COPY %s0|V_MOV_B32_e32 0|COPY %a9>
    %aa9 = IMPLICIT_DEF
    <|S_NOP 0, implicit %v0>
    bb.1:
    %v1 = PHI %v0, %bb.0, %v2, %bb.1
    %a5 = PHI %aa9.sub0, %bb.0, %aa1.sub1, %bb.1
    %a6 = PHI %aa9.sub1, %bb.0, %aa1.sub1, %bb.1
    S_NOP 0, implicit-def %aa1, implicit %v1, implicit %a5, implicit %a6
    <%v2 = COPY %aa1.sub0|%vv1 = COPY %aa1; %v2 = COPY %vv1.sub1|%v2 = V_NOT_B32_e32 %v1>
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
    bb.2:

operands that stay:
  signature: void @f() <|noinline optnone>
  decides: -skip-function -fold-constant
  code: |
    %v0 = V_MOV_B32_e32 1
    %v1 = V_MOV_B32_sdwa 0, %v0, 0, 6, 0, 5
    %v2 = V_WRITELANE_B32 1, 2, %v0
    %v3 = V_NOT_B32_e32 %v0
    S_ENDPGM 0, implicit %v1, implicit %v2, implicit %v3

a result that is tied to a source:
  targets: gfx90a
  code: |
    %v0 = V_MOV_B32_e32 0
    %aa0 = REG_SEQUENCE %v0, %subreg.sub0, %v0, %subreg.sub1
    %vv0 = V_MOV_B64_PSEUDO <0|4607182418800017408>
    %vv1 = V_FMAC_F64_e<32 %vv9, %vv9, %vv0|64 0, %vv9, 0, %vv9, 0, %vv0>
    S_ENDPGM 0, implicit %vv1, implicit %aa0

a relative with op_sel:
  targets: gfx1030
  code: |
    %v0 = <V_MOV_B32_e32 15360|COPY %s0>
    %v1 = V_FMAC_F16_e64 0, <%v9|%s1>, 0, <%v9|%s2>, 0, %v0
    S_ENDPGM 0, implicit %v1

sources beside a constant swap too:
  targets: gfx900 gfx1030
  code: |
    %s0 = S_MOV_B32 1000
    %v1, %m0 = V_ADD_CO_U32_e64 <%s0, 5|5, %s0|%s0, 64>
    S_ENDPGM 0, implicit %v1

AGPRs as sources:
  targets: gfx908 gfx90a
  code: |
    %v0 = COPY <%a0|%s0>
    %a1 = V_ACCVGPR_WRITE_B32_e64 %v0
    GLOBAL_STORE_DWORD %vv9, %v0
    %v2 = GLOBAL_ATOMIC_ADD_RTN %vv9, %v0, 0, 1
    DS_WRITE2_B32_gfx9 %v9, %v0, %v9
    S_ENDPGM 0, implicit %a1, implicit %v2

PHIs of AGPRs in a row:
  targets: gfx908 gfx90a
  code: |
    %v0 = V_MOV_B32_e32 0
    %aq9 = IMPLICIT_DEF
    bb.1:
    %v1 = PHI %v0, %bb.0, <%v2|%v3>, %bb.1
    %v3 = PHI %v0, %bb.0, %v2, %bb.1
    %v6 = PHI %v0, %bb.0, %v2, %bb.1
    %a7 = PHI %a0, %bb.0, %a1, %bb.1
    %a8 = PHI %a0, %bb.0, %a1, %bb.1
    S_NOP 0, implicit-def %aq1, implicit-def %a1, implicit %v1, implicit %v3, implicit %v6
    %v2 = COPY <%aq1.sub2|%a1>
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
    bb.2:

tuples that are not rebuilt in AGPRs:
  targets: gfx908 gfx90a
  code: |
    %v0 = <V_MOV_B32_e32 1|COPY %a8>
    %vq0 = <REG_SEQUENCE %v0, %subreg.sub0, %v0, %subreg.sub1, %v0, %subreg.sub2, %v0, %subreg.sub3|COPY %vq9|REG_SEQUENCE %vv9.sub0, %subreg.sub0, %vv9.sub1, %subreg.sub1, %vv9.sub0, %subreg.sub2, %vv9.sub1, %subreg.sub3>
    %aq0 = COPY %vq0
    %aq1 = COPY %aq0
    S_ENDPGM 0, implicit %aq1

part of a tuple for AGPRs:
  targets: gfx908
  not_like_llc: it builds the whole tuple in a register of the part's size
  code: |
    %v0 = V_MOV_B32_e32 1
    %vq0 = REG_SEQUENCE %v0, %subreg.sub0, %v0, %subreg.sub1, %v8, %subreg.sub2, %v9, %subreg.sub3
    %aa0 = COPY %vq0.sub2_sub3
    %aa1 = COPY %aa0
    S_ENDPGM 0, implicit %aa1

a wide part of AGPRs that two PHIs read:
  targets: gfx908
  not_like_llc: it reads 64 bits with an instruction for 32
  code: |
    %v0 = V_MOV_B32_e32 1
    %v1 = V_NOT_B32_e32 %v0
    %aq1 = COPY %aq0
    bb.1:
    %aa5 = PHI %aq1.sub0_sub1, %bb.0
    %aa6 = PHI %aq1.sub0_sub1, %bb.0
    S_ENDPGM 0, implicit %aa5, implicit %aa6

a store of parts of a copy of AGPRs:
  targets: gfx90a
  decides: agpr-store
  code: |
    %aq0 = IMPLICIT_DEF
    %vv0 = <COPY %aa0|COPY %aq0.sub0_sub1|COPY killed %aa0|COPY %vv8|V_MOV_B64_PSEUDO %vv8>
    %v0 = COPY %vv0.sub0
    %v1 = COPY %vv0.sub1
    %vv1 = REG_SEQUENCE <%v0, %subreg.sub0, %v1, %subreg.sub1|%v1, %subreg.sub0, %v0, %subreg.sub1>
    <GLOBAL_STORE_DWORDX2 %vv9, %vv1|%aa2 = COPY %vv1; GLOBAL_STORE_DWORDX2 %vv9, %aa2>

what a load for AGPRs passes through:
  targets: gfx908 gfx90a
  decides: agpr-load
  code: |
    %v5 = <GLOBAL_LOAD_DWORD %vv9|GLOBAL_ATOMIC_ADD_RTN %vv9, %v9, 0, 1|DS_READ_B32_gfx9 %v9>
    <|%a5 = COPY %v5; S_NOP 0, implicit %a5|%vv5 = REG_SEQUENCE %v5, %subreg.sub0, %a9, %subreg.sub1; S_NOP 0, implicit %vv5|%vv5 = REG_SEQUENCE %a9, %subreg.sub0, %v5, %subreg.sub1; %aa5 = COPY %vv5; S_NOP 0, implicit %aa5>

masks written without a sign:
  code: |
    %s0 = S_MOV_B32 <4294967295|2147483647|0>
    <%s2 = S_AND_B32 %s0, %s9, implicit-def dead $scc|%s2 = S_XOR_B32 %s9, %s0, implicit-def dead $scc|%v2 = V_AND_B32_e64 %s0, %v9; S_NOP 0, implicit %v2; %s2 = S_NOT_B32 %s9>
    S_ENDPGM 0, implicit %s2

selects between unequal constants:
  code: |
    %v0 = V_MOV_B32_e32 <3|4|5>
    %v1 = V_MOV_B32_e32 4
    %v2 = V_CNDMASK_B32_e64 0, %v0, 0, %v1, %m0
    S_ENDPGM 0, implicit %v2

scalars copied to half registers:
  targets: gfx1100,+real-true16
  code: |
    %s0 = IMPLICIT_DEF
    %ss0 = IMPLICIT_DEF
    %h0 = COPY <%s0.lo16|%s0|%ss0.lo16>
    %h1 = COPY %h0
    %v2 = COPY %ss0.sub0
    %v3 = COPY %v2
    S_ENDPGM 0, implicit %h1, implicit %v3

a scalar in the low half of a tuple:
  targets: gfx1100,+real-true16
  code: |
    %h0 = COPY <%s0|%h9>
    %h1 = IMPLICIT_DEF
    %v0 = REG_SEQUENCE %h0, %subreg.lo16, %h1, %subreg.hi16
    %h2 = V_ADD_F16_t16_e64 0, %v0.lo16, 0, %h8
    S_ENDPGM 0, implicit %h2

the address of a global:
  targets: gfx900 gfx1030
  signature: void @f()
  ir: "@g = external addrspace(3) global i32"
  code: |
    %s0 = S_MOV_B32 target-flags(amdgpu-abs32-lo) <@g|&g>
    %s1 = S_ADD_I32 %s0, %s9
    S_ENDPGM 0, implicit %s1

a clamp through copies:
  targets: gfx900
  decides: fold-clamp
  code: |
    %v1 = nofpexcept V_ADD_F32_e64 0, %v0, 0, %v0
    bb.1:
    %v2 = COPY %v1, implicit $exec
    bb.2:
    %v3 = nofpexcept V_MAX_F32_e64 0, %v2, 0, %v2, 1
    S_ENDPGM 0, implicit %v3<|, implicit %v2>

a multiplier in the default mode:
  targets: gfx900 gfx1100 gfx1200
  signature: <amdgpu_ps|> void @f()
  header: |
    machineFunctionInfo: <{}|{ mode: { ieee: false } }|{ mode: { fp32-output-denormals: false } }|{ mode: { ieee: false, fp32-output-denormals: false } }>
  code: |
    %v1 = nofpexcept <V_RCP_F32_e64 0,|V_RCP_F32_e32> %v0
    %v2 = nsz nofpexcept <V_MUL_F32_e64 0, 1073741824, 0, %v1|V_ADD_F32_e64 0, %v1, 0, %v0|V_ADD_F32_e64 0, 0, 0, 0>
    S_ENDPGM 0, implicit %v2

packed floats whose halves differ little:
  targets: gfx1250
  code: |
    %vv0 = V_MOV_B64_PSEUDO <-1|4294967295|-4611686015206162432|4611686019501129728|-4611686017353646080>
    %vv1 = V_PK_ADD_F32 8, %vv0, 8, %vv9
    S_ENDPGM 0, implicit %vv1

pairs of halves outside the packed encoding:
  targets: gfx1100 gfx1200
  code: |
    %s0 = S_MOV_B32 <1006648320|15360|1006632960|1006648321|-1140802560>
    %v1 = V_DOT2_F16_F16_fake16_e64 0, %s0, 0, %v0, 0, %v0
    S_ENDPGM 0, implicit %v1

packed constants that are negated:
  targets: gfx900 gfx1100
  decides: fold-packed-constant
  code: |
    %s0 = S_MOV_B32 <1006648320|1006632960|-983056|-2147450880|2146467824|1073757184>
    %v1 = V_PK_<ADD_F16|MUL_LO_U16> 8, %v0, <0|3|7|9|12|14>, %s0
    S_ENDPGM 0, implicit %v1

splats of 64 bits:
  targets: gfx90a gfx942
  sample: 60
  code: |
    %v0 = V_MOV_B32_e32 <0|0|1|-16|-1|1841940610>
    %v1 = V_MOV_B32_e32 <1072693248|-1074790400|0|-1|1069834032>
    %x:vreg_256_align2 = REG_SEQUENCE %v0, %subreg.sub0, %v1, %subreg.sub1, <%v0, %subreg.sub2, %v1, %subreg.sub3|%v0, %subreg.sub2, %v1, %subreg.sub3|%v0, %subreg.sub3, %v1, %subreg.sub2|%v1, %subreg.sub2, %v1, %subreg.sub3>, %v0, %subreg.sub4, %v1, %subreg.sub5, %v0, %subreg.sub6, %v1, %subreg.sub7
    %y:vreg_256_align2 = V_MFMA_F64_16X16X4F64_vgprcd_e64 %vv8, %vv8, %x
    %vv0 = REG_SEQUENCE %v0, %subreg.sub0, %v1, %subreg.sub1
    %vv1 = V_MFMA_F64_4X4X4F64_vgprcd_e64 %vv8, %vv8, %vv0
    S_ENDPGM 0, implicit %y, implicit %vv1

users that take no splat:
  targets: gfx90a
  code: |
    %v0 = V_MOV_B32_e32 <0|1|1000>
    %vq0 = REG_SEQUENCE %v0, %subreg.sub0, %v0, %subreg.sub1, <%v0, %subreg.sub2, %v0, %subreg.sub3|%vv7, %subreg.sub2_sub3>
    <GLOBAL_STORE_DWORDX4 %vv9, %vq0|%v1 = V_XOR_B32_e32 %v9, %vq0.sub1|%vv1 = V_ADD_F64_e64 0, %vq0.sub0_sub1, 0, %vv9|%vv1 = V_PK_ADD_F32 8, %vq0.sub0_sub1, 8, %vv9|v[0:3] = COPY %vq0>

an add whose carry is in vcc already:
  code: |
    %s0 = S_MOV_B32 1000
    %v1, <%m0|$vcc> = V_ADD_CO_U32_e64 <%s0, %v9|%v9, %s0>
    S_ENDPGM 0, implicit %v1

how far vcc is followed:
  code: |
    %s0 = S_MOV_B32 1000
    <15|16|17>* S_NOP 0
    %v1, %m0 = V_ADD_CO_U32_e64 %s0, %v0
    <14|15|16>* S_NOP 0
    $vcc = S_MOV_B64 0
    S_ENDPGM 0, implicit %v1

constants at the edges of 32 bits:
  targets: gfx1030 gfx1250
  code: |
    %ss0 = S_MOV_B64_IMM_PSEUDO <2147483647|2147483648|-1073741825|-2147483648|-2147483647|-1000|4294967297|4607182418800017409|-4607182418800017408|4607182423094984704>
    %ss1 = S_OR_B64 %ss0, %ss9
    %vv1 = V_ADD_F64_e64 0, %ss0, 0, %vv9
    %vv2 = V_LSHRREV_B64_e64 1, %ss0
    S_ENDPGM 0, implicit %ss1, implicit %vv1, implicit %vv2

parts of a wide constant:
  code: |
    %sq0 = IMPLICIT_DEF
    %ss0 = S_MOV_B64_IMM_PSEUDO <-9223372034707292161|4611686019501129728>
    %s1 = S_MUL_I32 %ss0.sub0, %s9
    %s2 = S_MUL_I32 %ss0.sub1, %s9
    S_ENDPGM 0, implicit %s1, implicit %s2

fixed SGPRs on the constant bus:
  targets: gfx900 gfx1030
  code: |
    liveins: s0, s[2:3]
    %v0 = COPY %s9
    %v1 = V_FMA_F32_e64 0, <s0|$m0|$exec_lo|%s8>, 0, %v0, 0, <%v0|%v8>
    %vv0 = COPY %ss9
    %vv1 = V_ADD_F64_e64 0, s[2:3], 0, %vv0
    S_ENDPGM 0, implicit %v1, implicit %vv1

the null register is not on the bus:
  targets: gfx1030
  code: |
    %v0 = COPY %s9
    %v1 = V_FMA_F32_e64 0, $sgpr_null, 0, %v0, 0, %s8
    S_ENDPGM 0, implicit %v1

two data operands share a register file:
  targets: gfx90a
  code: |
    %v0 = COPY %a0
    %v1 = COPY <%a1|%v8>
    DS_WRITE2_B32_gfx9 %v9, %v0, %v1
    %v2 = DS_ADD_RTN_U32_gfx9 %v9, %v0
    %v3 = FLAT_ATOMIC_ADD_RTN %vv9, %v0, 0, 1
    S_ENDPGM 0, implicit %v2, implicit %v3

a fold that ends the search for a scalar sum:
  targets: gfx900
  header: *frame
  code: |
    %s1 = S_ADD_I32 %stack.0, 8, implicit-def dead $scc
    %v1 = COPY %s1
    %v2 = <V_XOR_B32_e32 %v1, %v9|V_XOR_B32_e32 %v9, %v1|DS_READ_B32_gfx9 %v1>
    S_ENDPGM 0, implicit %v2<|, implicit %v1>

a mask of something that is not a whole virtual result:
  code: |
    %v1 = V_ADD_F16_e32 %v0, %v0
    %vv1 = REG_SEQUENCE %v1, %subreg.sub0, %v1, %subreg.sub1
    %s0 = S_MOV_B32 65535
    %v2 = V_AND_B32_e32 %s0, <%v1|%vv1.sub0|%v0>
    S_ENDPGM 0, implicit %v2

a carry add of a literal and a scalar:
  targets: gfx803 gfx900
  code: |
    %s1 = S_MOV_B32 12345
    %v1 = V_MOV_B32_e32 12345
    %v2, %m1 = V_ADD_CO_U32_e64 <%v1, %s0|%s0, %v1|%s1, %v0>
    S_ENDPGM 0, implicit %v2

a constant for a source that is also the result:
  targets: gfx90a gfx1030,+wavefrontsize64
  code: |
    %v1 = V_MOV_B32_e32 <1|1000>
    %v2 = <V_WRITELANE_B32 %s0, 1, %v1|V_DOT2C_F32_F16_e32 %v0, %v0, %v1|V_MOV_B32_dpp %v1, %v0, 1, 15, 15>
    S_ENDPGM 0, implicit %v2

AGPRs for an instruction that touches memory:
  targets: gfx900 gfx908 gfx90a
  code: |
    %v1 = COPY %<v0|a0>
    <GLOBAL_STORE_DWORD %vv0, %v1|DS_WRITE_B32_gfx9 %v9, %v1|%v2 = V_NOT_B32_e32 %v1>

a copy of a part of a copy:
  code: |
    %vv1 = COPY %<vv0|ss0>
    %v1 = COPY %vv1.sub1
    %vq1 = COPY %<vq0|sq0>
    %vv2 = COPY %vq1.sub2_sub3
    S_ENDPGM 0, implicit %v1, implicit %vv2

the base of flat scratch:
  targets: gfx1250
  code: |
    %s1 = COPY $src_flat_scratch_base_hi
    <%ss1 = S_LSHL_B64 %ss0, %s1|%s2 = S_LSHL_B32 %s0, %s1|S_BITCMP0_B64 %ss0, %s1|S_BITCMP1_B64 %ss0, %s1|S_BITCMP1_B32 %s0, %s1>
