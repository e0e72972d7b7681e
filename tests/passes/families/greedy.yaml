defaults:
  targets: gfx900
  flags: -start-before=greedy,0 -stop-after=virtregrewriter,2
  fields: size stack-id isSSA noPhis noVRegs sgprForEXECCopy isCalleeSavedInfoValid
  signature: void @f() "amdgpu-num-vgpr"="<5|6|7>" "amdgpu-num-sgpr"="20"
  header: |
    tracksRegLiveness: true
    frameInfo: { adjustsStack: true }
    machineFunctionInfo:
      { scratchRSrcReg: 's[0:3]', stackPtrOffsetReg: 's32', sgprForEXECCopy: 's[100:101]' }

values that can be computed again:
  code: |
    S_NOP 0, implicit-def %v0, implicit-def %ss0, implicit-def %vv0
    %v1 = <V_MOV_B32_e32 7|V_NOT_B32_e32 %v0|V_MOV_B32_e32 %ss0.sub1|V_NOT_B32_e32 %vv0.sub1|nofpexcept V_RCP_F32_e32 %v0|V_RCP_F32_e32 %v0|IMPLICIT_DEF|V_MOV_B32_e32 undef s4|V_MOV_B32_e32 $src_pops_exiting_wave_id|V_MOV_B32_e32 7, implicit %v0>
    <|%v0 = V_NOT_B32_e32 %v0|%vv0.sub1 = V_MOV_B32_e32 0>
    S_NOP 0, implicit-def %vq0
    S_NOP 0, implicit %vq0
    S_NOP 0, implicit %v1<|, implicit %v0|, implicit %v0, implicit %vv0|, implicit %vv0.sub0>, implicit %ss0
    S_ENDPGM 0
  sample: 44

scalar loads that can be made again:
  signature: void @f() "amdgpu-num-sgpr"="30"
  code: |
    S_NOP 0, implicit-def %ss0
    %x:sgpr_<n=256|512> = S_LOAD_DWORDX<n:8|16>_IMM %ss0, 16 :: (<dereferenceable invariant|invariant|> load (s<n>), align 4, addrspace 4)
    S_NOP 0, implicit-def %y:sgpr_512, implicit-def %sq0
    S_NOP 0, implicit %y, implicit %sq0
    S_NOP 0, implicit %x.<sub4_sub5_sub6_sub7|sub2_sub3|sub0_sub1_sub2_sub3, implicit %x.sub7>
    S_ENDPGM 0, implicit %ss0

divergent control flow:
  sample: 20
  code: |
    S_NOP <0|1|2|3>, implicit-def %v1, implicit-def %v2, implicit-def %vv1
    S_NOP 0, implicit-def %ss1, implicit-def %ss2, implicit-def %sq1
    %v3 = V_MOV_B32_e32 3
    S_NOP 0, implicit-def %v4
    S_NOP 0, implicit-def %vv2, implicit-def %sq2
    <*3>
    %ss3 = S_MOV_B64 $exec
    $exec = S_MOV_B64_term %ss1
    S_CBRANCH_EXECZ %bb.3
    bb.1:
    <*4>
    bb.2:
    <*5>
    %ss2 = S_XOR_B64_term %ss2, %ss1
    S_CBRANCH_EXECNZ %bb.2, implicit %v<1|2|4>
    bb.3:
    $exec = S_OR_B64 $exec, %ss3
    <*5>
    S_ENDPGM 0, implicit %v1, implicit %vv1.sub0, implicit %ss2
  palette: &pressure |
    S_NOP 0, implicit %v<1|2|3|4>, implicit %vv<1|2><|.sub0|.sub1>
    S_NOP 0, implicit %sq<1|2><|.sub1|.sub2_sub3>, implicit %ss<1|2>
    %v<1|2|4> = COPY %v<1|2|3|4>
    <||undef> %vv<1|2>.sub<0|1> = <V_MOV_B32_e32 %v1|COPY %v2|IMPLICIT_DEF>
    v<n=0|1|2> = COPY %v<1|2|3>; S_NOP 0, implicit v<n>
    S_NOP 0, implicit-def v<n=0|1|3>; %v<1|2|4> = COPY v<n>
    %v<n=1|2|4> = V_MAC_F32_e32 %v4, %v1, %v<n>
    S_NOP 0, implicit-def early-clobber %v<1|2>, implicit %v<3|4>
    S_NOP 0, implicit-def v[0:2]; S_NOP 0, implicit v[0:2]
    S_NOP 0, implicit-def s[4:11]
    %v<1|2> = IMPLICIT_DEF

one long block:
  targets: gfx900 gfx90a
  sample: 6
  code: |
    S_NOP <0|1>, implicit-def %v1, implicit-def %v2, implicit-def %vv1
    S_NOP 0, implicit-def %ss1, implicit-def %ss2, implicit-def %sq1
    S_NOP 0, implicit-def %v3, implicit-def %v4
    S_NOP 0, implicit-def %vv2, implicit-def %sq2
    <*50>
    S_ENDPGM 0
  palette: *pressure

a loop counter across a crowded loop:
  sample: 12
  code: |
    %v0 = V_MOV_B32_e32 0
    S_NOP 0, implicit-def %v1, implicit-def %v2
    bb.1:
    <|S_NOP 0, implicit %v1>
    S_CBRANCH_SCC1 %bb.3, implicit undef $scc
    bb.2:
    S_NOP 0, implicit-def v[0:<3|4>]
    bb.3:
    %v0 = V_ADD_U32_e32 1, %v0
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
    bb.4:
    <|S_NOP 0, implicit-def v[0:4]>
    S_ENDPGM 0, implicit %v1, implicit %v2

a register that the caller wants kept:
  signature: void @f() <|optsize>
  code: |
    S_NOP 0, implicit-def %v1
    <|v0 = COPY %v1; S_NOP 0, implicit v0>
    bb.1:
    successors: %bb.2(<p=0x00010000|0x00c00000|0x00d00000|0x40000000>), %bb.3(<p:0x7fff0000|0x7f400000|0x7f300000|0x40000000>)
    S_CBRANCH_SCC1 %bb.3, implicit undef $scc
    bb.2:
    S_NOP 0
    <dead s[30:31] = SI_CALL undef s[4:5], 0, csr_amdgpu|S_NOP 0, implicit-def v0>
    bb.3:
    v0 = COPY %v1
    SI_RETURN implicit v0

a call within a block:
  signature: void @f() "amdgpu-num-vgpr"="8"
  code: |
    S_NOP 0, implicit-def %v1
    <1|3>* S_NOP 0, implicit %v1
    dead s[30:31] = SI_CALL undef s[4:5], 0, csr_amdgpu<|, implicit %v1>
    <0|1|3>* S_NOP 0, implicit %v1
    S_ENDPGM 0

inline assembly limits the file:
  targets: gfx908
  signature: void @f() "amdgpu-num-vgpr"="5"
  code: |
    S_NOP 0, implicit-def %v1
    INLINEASM &"", 1, <9|1245193>, %v1
    S_NOP 0, implicit-def v[0:3]
    INLINEASM &"", 1, <9|1245193>, %v1
    S_ENDPGM 0

parts that are never written:
  code: |
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
    undef %vq0.sub<0|2> = V_MOV_B32_e32 0
    <|S_NOP 0, implicit-def %v1; S_NOP 0, implicit %v1>
    S_BRANCH %bb.3
    bb.2:
    S_NOP 0, implicit-def %vq0
    bb.3:
    %v2 = COPY <undef %v3:vgpr_32|%vq0.sub1>
    S_ENDPGM 0, implicit %vq0, implicit %v2

a value that only copies touch:
  targets: gfx908 gfx90a
  signature: void @f() "amdgpu-num-vgpr"="<4|5>"
  code: |
    S_NOP 0, implicit-def %v1, implicit-def %vv1
    %v2 = COPY %v1
    <%vv2 = SUBREG_TO_REG 0, %v2, %subreg.sub0|%vv2 = COPY %vv1>
    S_NOP 0, implicit-def v[0:2], implicit %v1
    <%v3 = COPY %v2|%v3 = V_NOT_B32_e32 %v2>
    S_NOP 0, implicit %v3, implicit %vv2
    S_ENDPGM 0, implicit %vv1, implicit %v2

few registers and many shapes of block:
  signature: void @f() "amdgpu-num-vgpr"="<4|5|6>" <||optsize>
  sample: 72
  code: |
    S_NOP 0, implicit-def %v1, implicit-def %v2
    %v3 = V_MOV_B32_e32 3
    S_NOP 0, implicit-def %vv1
    %v4 = COPY %v1
    <*2>
    <|S_CBRANCH_SCC1 %bb.5, implicit undef $scc>
    bb.1:
    <*2>
    S_CBRANCH_SCC1 %bb.3, implicit undef $scc
    bb.2:
    <*2>
    <|S_CBRANCH_SCC1 %bb.2, implicit undef $scc|S_BRANCH %bb.4>
    bb.3:
    <*2>
    bb.4:
    <*2>
    <|S_CBRANCH_SCC1 %bb.1, implicit undef $scc|S_CBRANCH_SCC1 %bb.4, implicit undef $scc>
    bb.5:
    <*2>
    S_ENDPGM 0, implicit %v<1|2|4>
  palette: |
    S_NOP 0, implicit %v<1|2|3|4>
    S_NOP 0, implicit %v<1|2|3|4>, implicit %vv1<|.sub0|.sub1>
    %v<n=1|2|4> = V_NOT_B32_e32 %v<n>
    %v<1|2|4> = COPY %v<1|2|3|4>
    %vv1.sub<0|1> = COPY %v<1|2>
    v<n=0|1> = COPY %v<1|2|3>; S_NOP 0, implicit killed v<n>
    S_NOP 0, implicit-def v<n=0|1>; %v<1|2|4> = COPY killed v<n>
    S_NOP 0, implicit-def v[0:<1|2|3>]
    S_NOP 1

values that live across calls:
  signature: void @f() "amdgpu-num-vgpr"="<42|43|64>"
  sample: 36
  code: |
    liveins: v0, v1
    %v1 = COPY v0
    %v2 = COPY v1
    %v4 = V_MOV_B32_e32 3
    <*2>
    bb.3:
    successors: %bb.1(<p=0x00010000|0x00800000|0x01000000|0x04000000|0x40000000>), %bb.2(<p:0x7fff0000|0x7f800000|0x7f000000|0x7c000000|0x40000000>)
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
    <*4>
    <|S_CBRANCH_SCC1 %bb.1, implicit undef $scc>
    bb.2:
    <*2>
    v0 = COPY %v<1|2|4>
    SI_RETURN implicit v0
  palette: |
    S_NOP 0, implicit %v<1|2|4>
    %v<n=1|2> = V_NOT_B32_e32 %v<n>
    dead s[30:31] = SI_CALL undef s[4:5], 0, csr_amdgpu
    v<n=0|40> = COPY %v<1|2|4>; S_NOP 0, implicit v<n>

tuples that fit only one way:
  signature: void @f() "amdgpu-num-vgpr"="<8|9>"
  targets: gfx900
  sample: 30
  code: |
    S_NOP 0, implicit-def %v1, implicit-def %vv1, implicit-def %vq1, implicit-def %v2
    <*5>
    S_ENDPGM 0
  palette: |
    S_NOP 0, implicit %v1, implicit %vv1, implicit %vq1, implicit %v2
    S_NOP 0, implicit-def v<n=0|1|7>; S_NOP 0, implicit v<n>, implicit %v1, implicit %vq1, implicit %vv1
    v<n=1|2|3> = COPY %v<1|2>; S_NOP 0, implicit v<n>, implicit %vq1
    S_NOP 0, implicit-def early-clobber %vv1, implicit %vq1, implicit %v1, implicit %v2
    %v1 = V_MAC_F32_e32 %v2, %v2, %v1, implicit %vq1, implicit %vv1

tuples of every width move to the other file:
  targets: gfx908
  signature: void @f() "amdgpu-num-vgpr"="<n=5|7|8|10|18|34>"
  code: |
    S_NOP 0, implicit-def %x:vreg_<n:96|160|192|256|512|1024>
    S_NOP 0, implicit-def %y:vreg_<n:96|160|192|256|512|1024>
    S_NOP 0, implicit %y
    S_ENDPGM 0, implicit %x

other instructions that can be run again:
  signature: void @f() "amdgpu-num-vgpr"="5" "amdgpu-num-sgpr"="20"
  code: |
    S_NOP 0, implicit-def %ss0
    <k=%v1 = IMPLICIT_DEF|%vv1 = V_MOV_B64_PSEUDO 5|%s1 = S_MOV_B32 $m0|%s1 = S_MOV_B32 $src_shared_base_lo|%ss1 = S_MOV_B64_IMM_PSEUDO 5|%m1 = V_CMP_EQ_U32_e64 0, 1|%s1 = S_MOV_B32 %ss0.sub1|%v1 = V_MOV_B32_e32 $exec_lo|%v1 = V_AND_B32_e64 1, %ss0.sub0>
    <S_NOP 0, implicit-def %vq0, implicit-def %v5; S_NOP 0, implicit %vq0, implicit %v5|S_NOP 0, implicit-def s[4:11], implicit-def s[12:13], implicit-def $vcc>
    S_NOP 0, implicit <k:%v1|%vv1|%s1|%s1|%ss1|%m1|%s1|%v1|%v1>
    S_ENDPGM 0<|, implicit %ss0>

copies of nothing, and copies that are more than that:
  sample: 40
  code: |
    S_NOP 0, implicit-def %v0, implicit-def %vv0
    <%v1 = COPY undef %v7:vgpr_32|%v1 = COPY undef v0|%v1 = COPY %v0|%v1 = COPY %vv0.sub0, implicit %vv0>
    S_NOP 0, implicit-def %vq0<|, implicit-def %v5>
    S_NOP 0, implicit %vq0, implicit %v0
    <v0 = COPY undef %v1|%v1 = COPY %v1|v0 = COPY %v1, implicit-def v[0:1]|>
    S_NOP 0, implicit %v1, implicit %vv0
    S_ENDPGM 0

one instruction writes several parts:
  sample: 30
  code: |
    S_NOP 0, implicit-def %vq1
    S_NOP 0, implicit-def %vq0
    S_NOP 0, implicit %vq0
    S_NOP 0, implicit-def <u=|undef> %vq1.sub0, implicit-def <u> %vq1.sub1<|, implicit undef %vq1.sub2>
    S_NOP 0, implicit-def %vq2
    S_NOP 0, implicit %vq2
    S_ENDPGM 0, implicit %vq1<u:|.sub0_sub1>

a value is made again only while its parts are there:
  sample: 30
  code: |
    S_NOP 0, implicit-def %ss0, implicit-def %s1
    bb.1:
    %v1 = V_MOV_B32_e32 <%ss0.sub0|%ss0.sub1|%s1>
    S_NOP 0, implicit-def %vq0, implicit-def %v5
    S_NOP 0, implicit %vq0, implicit %v5
    <|S_CBRANCH_SCC1 %bb.1, implicit undef $scc>
    bb.2:
    S_NOP 0, implicit %v1
    S_ENDPGM 0, implicit %ss0.sub1, implicit %s1

a callee-saved register in a function that is seldom in its entry:
  signature: void @f()
  code: |
    S_NOP 0, implicit-def %s1
    bb.1:
    successors: %bb.2
    bb.2:
    successors: %bb.2(<0x7fffffff|0x7ffff000|0x7c000000>), %bb.3(<0x00000001|0x00001000>)
    S_NOP 0, implicit-def s[4:19], implicit-def s[20:29], implicit-def $vcc<|, implicit %s1>
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.3:
    <|S_CBRANCH_SCC1 %bb.1, implicit undef $scc>
    bb.4:
    S_ENDPGM 0, implicit %s1
