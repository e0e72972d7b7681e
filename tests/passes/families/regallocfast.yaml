defaults:
  targets: gfx900
  fields: size isSSA noVRegs
  signature: void @f() "amdgpu-num-vgpr"="6"
  header: |
    tracksRegLiveness: true
    frameInfo: { adjustsStack: true }
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', stackPtrOffsetReg: 's32' }

more values than registers:
  decides: assign_registers reload_evicted spill_evicted spill_live_out reload_at_top drop_needless_copy
  code: |
    S_NOP <0|1|2|3|4|5|6|7|8|9|10|11>, implicit-def %v1, implicit-def %v2, implicit-def %v3
    S_NOP 0, implicit-def %vv1, implicit-def %v4
    S_NOP 0, implicit-def %vv2
    <*12>
    bb.1:
    <*12>
    <|S_CBRANCH_SCC1 %bb.1, implicit undef $scc>
    bb.2:
    <*4>
  palette: |
    S_NOP 0, implicit %v<1|2|3|4>, implicit %vv<1|2><|.sub0|.sub1>
    S_NOP 0, implicit %v<1|2|3|4>, implicit undef %v<1|2>
    %v<1|2|3|4> = COPY %v<1|2|3|4>
    <|undef> %vv<1|2>.sub<0|1> = V_MOV_B32_e32 %v<1|2>
    v<n=0|1|2> = COPY %v<1|2|3>; S_NOP 0, implicit v<n>
    S_NOP 0, implicit-def v<n=0|1|3>; %v<1|2|3> = COPY v<n>
    %v<n=1|2|3> = V_MAC_F32_e32 %v4, %v1, %v<n>
    S_NOP 0, implicit-def early-clobber %v<1|2>, implicit %v<3|4>
    v0 = V_MOV_B32_e32 0; S_NOP 0, implicit-def early-clobber %v3, implicit v0; v0 = COPY %v3; S_NOP 0, implicit v0

what may cross a block:
  code: |
    bb.1:
    <|S_NOP 0, implicit undef %v1>
    <1|7|8>* %v1 = V_MOV_B32_e32 0
    <1|7|8>* S_NOP 0, implicit %v1
    <|S_CBRANCH_SCC1 %bb.1, implicit undef $scc>
    bb.2:

chains of copies:
  code: |
    liveins: v3
    %v1 = COPY v3
    %v2 = COPY %v1
    %v3 = COPY %v2
    %v4 = COPY %v3
    %v5 = COPY %v4
    S_NOP 0, implicit %v<3|4|5>

flags on parts of a tuple:
  code: |
    <|dead> undef %vv1.sub0 = V_MOV_B32_e32 0
    S_NOP 0, implicit-def %vv2
    S_NOP 0, implicit %vv2.sub0<|, implicit %vv2.sub1|, implicit %vv2>

bundles:
  code: |
    %v0 = V_MOV_B32_e32 0
    BUNDLE implicit-def %v1, implicit %v0 {
    %v1 = V_NOT_B32_e32 %v0
    }
    S_ENDPGM 0, implicit %v1

a copy of a part gives no hint:
  code: |
    S_NOP 0, implicit-def v[2:3]
    %vv1 = COPY v[2:3]
    <%v1 = COPY %vv1.sub1|%v1 = COPY v3|%v1 = COPY v2>
    <%v2 = COPY %v1|undef %vv2.sub1 = COPY %v1; %v2 = COPY %vv2.sub1>
    S_NOP 0, implicit %v2<|, implicit %v1>

calls and fixed results:
  signature: void @f() "amdgpu-num-vgpr"="<6|48>"
  code: |
    S_NOP <0|1|2|3>, implicit-def %v1, implicit-def %v2, implicit-def %vv1
    <*14>
    S_ENDPGM 0, implicit %v1, implicit %v2, implicit %vv1
  palette: |
    dead s[30:31] = SI_CALL undef s[4:5], 0, csr_amdgpu
    v<0|1|2|3> = V_MOV_B32_e32 0
    v<n=0|1> = V_MOV_B32_e32 %v1; S_NOP 0, implicit v<n>
    S_NOP 0, implicit-def undef %vv1.sub0, implicit-def early-clobber %v1, implicit-def %v2, implicit %v3
    S_NOP 0, implicit-def %vv1.sub1, implicit-def %v2, implicit-def early-clobber %v1
    %v<1|2> = COPY %vv1.sub<0|1>
    v3 = COPY %vv1.sub1; S_NOP 0, implicit v3
