defaults:
  targets: gfx900
  header: "tracksRegLiveness: true"

the score of a chain:
  decides: read-first-lane move-to-valu -read-first-lane -move-to-valu
  sample: 70
  code: |
    <k=%s1 = COPY %v0|%ss1 = COPY %vv0; %s1 = COPY %ss1.sub1>
    %s2 = <COPY %v1|COPY %v0|COPY %s9>
    %s3 = S_XOR_B32 %s1, %s2, implicit-def dead $scc
    %s4 = S_MUL_I32 %s3, 3
    %s5 = S_MUL_I32 %s4, 5
    %s6 = <S_MUL_I32 %s5, 7|COPY %s5>
    %s7 = <S_MUL_I32 %s6, %s2|COPY %s6|S_MUL_I32 %s2, 9>
    <|S_CMP_LT_U32 %s7, 9; %s8 = S_CSELECT_B32 1, 2|%s8 = S_MUL_I32 %s7, %s7>
    <|%v7 = COPY %s7; DS_WRITE_B32_gfx9 %v7, %v7|%v7 = COPY %s7; %v8 = V_NOT_B32_e32 %v7|%vv7 = REG_SEQUENCE %v0, %subreg.sub0, %s6, %subreg.sub1>

writes of m0:
  decides: merge-m0 hoist-m0 !m0-unchanged
  code: |
    <|$m0 = S_MOV_B32 1|$m0 = S_MOV_B32 2>
    S_NOP 0
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
    <S_NOP 0; $m0 = S_MOV_B32 1; S_NOP 0, implicit killed $m0|$m0 = COPY %s0|>
    S_BRANCH %bb.3
    bb.2:
    <$m0 = S_MOV_B32 1|$m0 = S_MOV_B32 2; $m0 = S_MOV_B32 1|>
    bb.3:
    <|$m0 = S_MOV_B32 1|$m0 = S_MOV_B32 1; S_NOP 0, implicit $m0; $m0 = S_MOV_B32 2>
    <|S_CBRANCH_SCC1 %bb.3, implicit undef $scc>
    bb.4:

how far a write of m0 rises:
  code: |
    S_NOP 1
    <S_NOP 2|S_SETPRIO 1|SCHED_BARRIER 0|SCHED_BARRIER 1|$exec = S_MOV_B64 1|S_NOP 0, implicit undef $m0|49* S_NOP 3|S_SETREG_IMM32_B32 0, 0>
    S_NOP 4
    $m0 = S_MOV_B32 -1

writing a lane:
  not_like_llc: it cannot read the input that it gives this pass
  code: |
    %s0 = <S_MOV_B32 7|S_MOV_B32 1000>
    %s1 = <S_MOV_B32 9|S_AND_B32 %s9, 1>
    %v1 = V_WRITELANE_B32 %s0, %s1, %v0
    S_ENDPGM 0, implicit %v1

a wide copy to fixed SGPRs:
  not_like_llc: it reads only one word
  code: |
    %ss1 = COPY %vv0
    s[0:1] = COPY %ss1
    S_ENDPGM 0, implicit s[0:1]

constants and fixed registers:
  targets: gfx90a
  decides: scalar-constant read-first-lane
  code: |
    %x:<n=vgpr_32 = V_MOV_B32_e32 7|vgpr_32 = V_NOT_B32_e32 %v0|av_32 = COPY %v0|vgpr_32 = V_MOV_B32_e32 %s9>
    <$m0 = COPY %x|%s1 = COPY %x; %s2 = S_MUL_I32 %s1, 3|%ss1 = REG_SEQUENCE %x, %subreg.sub0, %s9, %subreg.sub1|%s1 = COPY %x; s0 = COPY %s1>
    <|S_NOP 0, implicit %x>

wide constants:
  code: |
    %vv0 = V_MOV_B64_PSEUDO 7
    <%ss1 = COPY %vv0|s[0:1] = COPY %vv0|%s1 = COPY %vv0.sub1>

the inputs of a PHI:
  targets: gfx90a
  decides: match-inputs phi-in-agprs expose-copy
  sample: 48
  code: |
    %s0 = <S_MOV_B32 7|S_MOV_B32 1000|IMPLICIT_DEF|COPY %s9|S_NOT_B32 %s9|COPY undef s3>
    <|S_NOP 0, implicit %s0>
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
    %v1 = <V_NOT_B32_e32 %v0|V_MOV_B32_e32 3>
    bb.2:
    <r=%s2|%v2|%v2> = PHI %s0, %bb.0, <%v1|%v1|%s9>, %bb.1
    <r:S_NOP 0|%a3 = COPY %v2|%a3 = COPY %v2; v0 = COPY %v2>

tuples:
  targets: gfx908
  decides: build-in-vgprs
  code: |
    %s1 = <COPY %v0|S_MOV_B32 1>
    %sq0 = <REG_SEQUENCE %ss9, %subreg.sub0_sub1, %s1, %subreg.sub2, %s9, %subreg.sub3|INSERT_SUBREG %sq9, %s1, %subreg.sub1>
    <%vq0 = COPY %sq0; S_NOP 0, implicit %vq0|%aq0 = COPY %sq0; S_NOP 0, implicit %aq0|%v5 = COPY %sq0.sub1; S_NOP 0, implicit %v5>

conditions:
  targets: gfx900 gfx1030
  decides: compare-to-lane-mask branch-on-vcc select-is-the-mask scc-to-lane-mask lane-mask-to-scc
  code: |
    %s1 = COPY %v0
    S_CMP_<EQ_U32 %s1, 0|LT_I32 %s8, %s9>
    <%s2 = S_CSELECT_B32 %s1, 5|%m2 = COPY $scc|%m2 = COPY $scc; $scc = COPY %m2; %s2 = S_CSELECT_B32 %s1, 5|S_CBRANCH_SCC0 %bb.1|S_CBRANCH_SCC1 %bb.1|%s2 = S_CSELECT_B32 -1, 0>
    bb.1:

sources of a moved instruction:
  targets: gfx700 gfx900 gfx906 gfx1030
  code: |
    %s1 = COPY %v0
    %ss1 = COPY %vv0
    <%s2 = S_ADD_I32 %s1, 1000, implicit-def dead $scc|%s2 = S_SUB_I32 %s1, %s9, implicit-def dead $scc|%s2 = S_XNOR_B32 %s1, %s1, implicit-def dead $scc|%s2 = S_BFE_U32 %s1, 4587553, implicit-def dead $scc|%ss2 = S_BFE_I64 %ss1, 2097152, implicit-def dead $scc|%ss2 = S_AND_B64 %ss1, -100, implicit-def dead $scc|%s2 = S_MUL_I32 1000, %s1|%s2, %m2 = S_ADD_CO_PSEUDO %s1, %s9, %m9|%s2 = S_ADD_U32 %s1, %s9; %s3 = S_ADDC_U32 %s8, %s1>

operands that must be scalar:
  targets: gfx90a
  decides: read-first-lane saddr-to-vaddr
  code: |
    %ss1:sreg_64_xexec_xnull = COPY <%vv0|%aa0>
    %s1:sreg_32_xexec_hi = COPY %v0
    %v5 = V_MOV_B32_e32 <0|4>
    <%s2:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %ss1|%v2 = GLOBAL_LOAD_DWORD_SADDR %ss1, %v5|GLOBAL_STORE_DWORD_SADDR %v5, %v9, %ss1|%v2 = SCRATCH_LOAD_DWORD_SADDR %s1|%s2:sreg_32_xm0 = V_READLANE_B32 %v9, %s1>

ADDR64:
  targets: gfx700 gfx803
  signature: <amdgpu_kernel|amdgpu_ps> void @f()
  decides: addr64 waterfall
  code: |
    %s1 = S_MOV_B32 -1
    %s2 = S_MOV_B32 61440
    %sq0 = REG_SEQUENCE %vv0, %subreg.sub0_sub1, %s1, %subreg.sub2, %s2, %subreg.sub3
    <%v1 = BUFFER_LOAD_DWORD_OFFSET %sq0, 0, 4|BUFFER_STORE_DWORD_OFFSET %v9, %sq0, %s9, 8|%v1 = BUFFER_LOAD_DWORD_OFFEN %v9, %sq0, 0>

half registers:
  targets: gfx1200,+real-true16
  decides: fit-16-bits
  code: |
    %s1 = COPY <%h0|%v0>
    <%s2 = S_ADD_F16 %s1, %s9; %s3 = S_MUL_I32 %s2, 3|%s2 = S_MUL_I32 %s1, 3|%s2 = S_PACK_LL_B32_B16 %s1, %s9|%s2 = S_MUL_I32 %s1, 3; %s3 = S_MUL_I32 %s2, 3; %s4 = S_MUL_I32 %s3, 3; %s5 = S_MUL_I32 %s4, 3|%h2 = COPY %s1>

code from GlobalISel:
  header: "selected: true"
  decides: -fix-copies
  code: "%s1 = COPY %v0"

a carry that moves with both its ends:
  code: |
    %s1 = COPY %v0
    %s2 = S_<n=ADD|SUB>_U32 <%s1|%s8>, %s9
    <|%s4 = S_MUL_I32 %s8, 3>
    %s3 = S_<n:ADDC|SUBB>_U32 %s1, %s8, implicit-def dead $scc

descriptors that are known to have no bounds:
  targets: gfx700 gfx803
  signature: amdgpu_kernel void @f()
  code: |
    %s1 = S_MOV_B32 <-1|4294967295>
    %s2 = S_MOV_B32 61440
    %sq0 = REG_SEQUENCE %vv0, %subreg.sub0_sub1, %s1, %subreg.sub2, %s2, %subreg.sub3
    %v1 = BUFFER_LOAD_DWORD_OFFSET %sq0, 0, 4

flat accesses whose base stays scalar:
  targets: gfx942
  code: |
    %ss1:sreg_64_xexec_xnull = COPY %<ss|vv>0
    %v5 = V_MOV_B32_e32 0
    <%v2 = GLOBAL_LOAD_DWORD_SADDR %ss1, %v5|%v2 = GLOBAL_LOAD_DWORD_SADDR %ss1, %v9|$m0 = S_MOV_B32 0; GLOBAL_LOAD_LDS_DWORD_SADDR %ss1, %v5>

constants among the inputs of a scalar tuple:
  targets: gfx900
  decides: scalar-constant
  code: |
    %v1 = <V_MOV_B32_e32 7|V_NOT_B32_e32 7>
    %v2 = <V_MOV_B32_e32 9|COPY %v0>
    %ss1 = REG_SEQUENCE %v1, %subreg.sub0, %v2, %subreg.sub1
    %ss2 = S_AND_B64 %ss1, %ss9, implicit-def dead $scc

who else reads a scalar tuple:
  targets: gfx900
  code: |
    %ss1 = REG_SEQUENCE %s0, %subreg.sub0, %s1, %subreg.sub1
    <%vv1 = COPY %ss1; S_NOP 0, implicit %vv1|v[0:1] = COPY %ss1|%vv1 = COPY %ss1; %vv2 = V_LSHLREV_B64_e64 1, %vv1>
    <|S_NOP 0, implicit %ss1>

where the value of a PHI ends up:
  targets: gfx90a
  code: |
    %v1 = V_NOT_B32_e32 %v0
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
    %v3 = V_NOT_B32_e32 %v1
    bb.2:
    %v2 = PHI %v1, %bb.0, %v3, %bb.1
    S_NOP 0, implicit undef v[0:1], implicit undef v0
    <a0 = COPY %v2|v0 = COPY %v2|%a3 = COPY %v2; v0 = COPY %a3|%a3 = COPY %v2; %aa4 = REG_SEQUENCE %a3, %subreg.sub0, %a3, %subreg.sub1; v[0:1] = COPY %aa4|%a3 = COPY %v2; %vv4 = REG_SEQUENCE %a3, %subreg.sub0, %a3, %subreg.sub1; S_NOP 0, implicit %vv4|%a3 = COPY %v2; %v4 = V_ACCVGPR_READ_B32_e64 %a3; S_NOP 0, implicit %v4>

a PHI of booleans:
  code: |
    %m1 = V_CMP_EQ_U32_e64 0, %v0
    %b1 = COPY %m1
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
    %m2 = S_MOV_B64 -1
    bb.2:
    %b2 = PHI <%m1|%b1>, %bb.0, %m2, %bb.1

m0 on many paths:
  decides: merge-m0 hoist-m0 !m0-unchanged
  sample: 60
  code: |
    <*2>
    S_CBRANCH_SCC1 %bb.<2|4>, implicit undef $scc
    bb.1:
    <*2>
    <|S_BRANCH %bb.3|S_CBRANCH_SCC1 %bb.3, implicit undef $scc>
    bb.2:
    <*1>
    bb.3:
    <*2>
    <|S_CBRANCH_SCC1 %bb.1, implicit undef $scc|S_CBRANCH_SCC1 %bb.5, implicit undef $scc>
    bb.4:
    <*2>
    <|S_CBRANCH_SCC1 %bb.3, implicit undef $scc>
    bb.5:
    <*1>
  palette: |
    $m0 = S_MOV_B32 <-1|-1|-1|0>
    $m0 = S_MOV_B32 -1; S_NOP 0, implicit <killed |>$m0
    S_NOP 1

copies that share their chains:
  decides: read-first-lane move-to-valu
  sample: 60
  code: |
    %s1 = COPY %v0
    %s2 = COPY <%v1|%v0>
    %s3 = COPY <%v2|%v1|%s0>
    %s4 = S_MUL_I32 %s1, <%s2|3>
    %s5 = S_MUL_I32 %s4, <%s3|%s2|3>
    %s6 = S_MUL_I32 <%s5|%s1|%s2>, 3
    %s7 = S_MUL_I32 <%s6|%s2|%s3>, 3
    %s8 = S_MUL_I32 %s7, <3|%s3|%s5>
    %s9 = S_MUL_I32 <%s8|%s1|%s3>, 3
    %s10 = S_MUL_I32 %s9, <3|%s6>
    %s11 = S_MUL_I32 <%s10|%s1>, 3
    <|%vv7 = REG_SEQUENCE %v0, %subreg.sub0, %s11, %subreg.sub1|%ss7 = REG_SEQUENCE %s0, %subreg.sub0, %s11, %subreg.sub1; %ss8 = S_NOT_B64 %ss7, implicit-def dead $scc>

shifts on each generation:
  targets: gfx700 gfx803 gfx900
  code: |
    %s1 = COPY %v0
    %ss1 = COPY %vv0
    <%s2 = S_LSHL_B32 %s1, 3|%s2 = S_ASHR_I32 %s9, %s1|%ss2 = S_LSHR_B64 %ss1, 3|%ss2 = S_BFE_I64 %ss1, 2031616>, implicit-def dead $scc

flags of float instructions:
  targets: gfx1200
  code: |
    %s1 = COPY %v0
    %s2 = nnan nofpexcept S_<ADD|MAX|MINIMUM|MAXIMUM>_F32 %s1, %s9

shift and add:
  targets: gfx900
  code: |
    %s1 = COPY %v0
    %s2 = S_LSHL<1|2|3|4>_ADD_U32 %s1, %s9, implicit-def dead $scc

64-bit products:
  targets: gfx1200 gfx1250
  code: |
    %ss1 = COPY %vv0
    %ss2 = S_MUL_<U64|U64_U32_PSEUDO|I64_I32_PSEUDO> %ss1, %ss9

which carry an add reads:
  code: |
    %s1 = COPY %v0
    %s5 = S_ADD_U32 %s8, %s8
    %s6 = S_ADDC_U32 %s8, 1
    %s2 = S_ADD_U32 <%s1|%s8>, %s9
    %s3 = S_ADDC_U32 %s1, %s8, implicit-def dead $scc

two descriptors in VGPRs:
  targets: gfx900 gfx1030
  decides: waterfall
  code: |
    %sq1 = COPY %vq0
    %s1 = COPY %v0
    %v1 = BUFFER_LOAD_DWORD_OFFSET %sq1, 0
    %v2 = BUFFER_LOAD_DWORD_OFFSET <%sq1|%sq9>, %s1
    S_ENDPGM 0, implicit %v1, implicit %v2

what a call takes into its loop:
  decides: waterfall
  header: |
    tracksRegLiveness: true
    frameInfo: { adjustsStack: true }
  code: |
    %ss1 = COPY %vv0
    ADJCALLSTACKUP 0, 0, implicit-def dead $scc
    v0 = COPY %v9
    SI_CALL_ISEL %ss1, 0, csr_amdgpu, implicit v0, implicit-def v0
    <|S_NOP 1|S_NOP 1; S_NOP 2>
    ADJCALLSTACKDOWN 0, 0, implicit-def dead $scc
    %v1 = COPY v0
    S_ENDPGM 0, implicit %v1

half registers of every kind of user:
  targets: gfx1200,+real-true16 gfx1200,-real-true16
  code: |
    %s1 = COPY %v0
    %s2 = S_CVT_F16_F32 %s1
    <%s3 = S_PACK_LL_B32_B16 %s2, %s1|%s3 = S_PACK_LL_B32_B16 %s2, %s2|%s3 = S_CVT_F32_F16 %s2|%s4 = COPY %s2; %s3 = S_MUL_I32 %s4, 3|%s3 = S_ADD_F16 %s1, %s2|S_CMP_LT_F16 %s1, %s2>

three scalars for one instruction:
  targets: gfx900 gfx1030
  sample: 40
  code: |
    %s1 = COPY %v0
    %s2 = <S_LSHL2_ADD_U32 %s1, 1000|S_LSHL2_ADD_U32 1000, %s1|S_BFM_B32 %s1, 1000|S_BFE_U32 %s1, 8257631|S_PACK_LL_B32_B16 %s9, %s1|S_PACK_HH_B32_B16 1000, %s1|S_PACK_LH_B32_B16 %s1, %s9>
    S_CMP_EQ_U32 %s1, 0
    %s3 = S_CSELECT_B32 <%s8|1000|%s9>, <%s9|1000|7>
    %s4, %m4 = S_ADD_CO_PSEUDO <%s1|%s1|1000>, <%s1|%s9>, %m9

wide constants that are taken apart:
  code: |
    %ss1 = COPY %vv0
    %ss2 = S_<AND|XOR>_B64 %ss1, <1073741824|-1073741825|2147483647>, implicit-def dead $scc

a lane is written from two scalars:
  targets: gfx1030
  code: "%v1 = V_WRITELANE_B32 <%s0|5|$m0>, <%s1|7>, %v0"

a divergent value for a fixed register:
  code: |
    <s0 = COPY %v0|s[0:1] = COPY %vv0|s0 = COPY %a0>
    SI_RETURN_TO_EPILOG s0

scalar operands that are read from the first lane:
  targets: gfx90a
  code: |
    <%s1 = COPY %v0|%s1 = COPY %a0>
    <%ss1 = COPY %vv0|%ss1 = COPY %aa0>
    %s2 = S_MUL_I32 %s1, %s1
    %s3 = S_MUL_I32 %s2, %s2
    <%x:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %ss1|%x:sreg_32_xm0_xexec = S_LOAD_DWORD_SGPR %ss0, %s1>

a scalar half of a whole VGPR:
  targets: gfx1100,+real-true16
  code: |
    %x:sgpr_lo16 = COPY %v0
    %h1 = COPY %x
    S_ENDPGM 0, implicit %h1

packed sources and the bus:
  targets: gfx900 gfx1200
  code: |
    %s1 = COPY %v0
    %s2 = S_ADDC_U32 %s1, <%s0|5|1000>, implicit-def dead $scc, implicit undef $scc
    %v1 = COPY %s2
