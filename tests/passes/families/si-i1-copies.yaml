defaults:
  targets: gfx900 gfx1030
  header: "tracksRegLiveness: true"

both sides of a divergent if:
  targets: gfx900
  decides: merge-under-exec unused-boolean boolean-to-vgpr !no-lanes-waiting
  code: |
    %m1 = <S_MOV_B64 0|S_MOV_B64 -1|S_MOV_B64 5|COPY %m8|IMPLICIT_DEF>
    %b1 = COPY %m1
    %m0 = SI_IF %m9, %bb.2
    bb.1:
    <%m2 = S_MOV_B64 0|%m2 = S_MOV_B64 -1|%m3 = S_MOV_B64 -1; %m2 = COPY %m3|%m2 = V_CMP_EQ_U32_e64 0, %v0|%m2 = IMPLICIT_DEF>
    %b2 = COPY %m2
    bb.2:
    %b3 = PHI %b1, %bb.0, %b2, %bb.1
    SI_END_CF %m0
    %v1 = COPY %b3
    S_ENDPGM 0, implicit %v1

branches of either kind:
  decides: merge-under-exec
  sample: 40
  code: |
    %b1 = COPY %m8
    <%m0 = SI_IF %m9, %bb.4|S_CBRANCH_SCC1 %bb.4, implicit undef $scc>
    bb.1:
    %b2 = COPY %m7
    S_CMP_EQ_U32 %s0, 0
    <%m1 = SI_IF %m9, %bb.3|S_CBRANCH_SCC1 %bb.3>
    bb.2:
    %b3 = COPY %m6
    S_NOP 0
    bb.3:
    %b6 = PHI %b2, %bb.1, %b3, %bb.2
    %m4 = COPY %b6
    %b4 = COPY %m4
    bb.4:
    %b5 = PHI %b1, %bb.0, %b4, %bb.3
    %m5 = COPY %b5
    S_ENDPGM 0, implicit %m5

loops:
  decides: "!read-in-same-trip"
  sample: 24
  code: |
    %b0 = COPY %m8
    bb.1:
    %b1 = PHI %b0, %bb.0, %b2, %bb.3
    %m1 = V_CMP_EQ_U32_e64 0, %v0
    %b2 = COPY <%m1|%b1|killed %m1>
    <|S_CBRANCH_SCC1 %bb.3, implicit undef $scc|%m0 = SI_IF %m9, %bb.3>
    bb.2:
    <|S_CBRANCH_SCC1 %bb.4, implicit undef $scc>
    bb.3:
    <SI_LOOP %m9, %bb.1|S_CMP_EQ_U32 %s0, 1; S_CBRANCH_SCC1 %bb.1>
    bb.4:
    %m5 = COPY %b<0|1|2>
    S_ENDPGM 0, implicit %m5

a boolean from a VGPR:
  code: |
    %b1 = COPY %v0
    %m1 = COPY %b1
    S_ENDPGM 0, implicit %m1

a loop with two ways in:
  targets: gfx900
  code: |
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
    %m1 = V_CMP_EQ_U32_e64 0, %v0
    %b1 = COPY %m1
    S_CBRANCH_SCC1 %bb.3, implicit undef $scc
    bb.2:
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
    S_BRANCH %bb.4
    bb.3:
    %m2 = COPY %b1
    S_NOP 0, implicit %m2
    <|S_CBRANCH_SCC1 %bb.2, implicit undef $scc>
    bb.4:
    S_ENDPGM 0
