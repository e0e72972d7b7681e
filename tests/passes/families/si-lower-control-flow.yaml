defaults:
  targets: gfx900 gfx1030
  header: "tracksRegLiveness: true"

nested ifs:
  decides: lower-if lower-end-cf drop-inner-restore !exec-unread !no-kill
  signature: <amdgpu_ps|> void @f()
  sample: 36
  code: |
    %m0 = SI_IF %m8, %bb.4<|, implicit-def dead $scc>
    bb.1:
    %m1 = SI_IF %m9, %bb.3
    <|S_BRANCH %bb.2>
    bb.2:
    <S_NOP 0|S_NOP 0|SI_KILL_I1_TERMINATOR %m9, 0|SI_DEMOTE_I1 %m9, 0>
    bb.3:
    SI_END_CF %m1
    <||%s1 = S_MOV_B32 0|%v1 = V_MOV_B32_e32 0|%s1 = COPY %s9|%v1 = COPY %s9|%v1 = IMPLICIT_DEF|%s1 = COPY $exec_lo|S_BRANCH %bb.4>
    bb.4:
    SI_END_CF %m0
    <|||S_NOP 0, implicit %m0>

an empty block goes:
  code: |
    %m0 = SI_IF %m8, %bb.3
    bb.1:
    %m1 = SI_IF %m9, %bb.<n=2|4>
    <n:S_BRANCH %bb.4|>
    bb.2:
    <n:SI_END_CF %m1|S_BRANCH %bb.4>
    bb.3:
    SI_END_CF %m0
    S_ENDPGM 0
    bb.4:
    <n:S_BRANCH %bb.2|SI_END_CF %m1; S_BRANCH %bb.3>

loops and repeated masks:
  targets: gfx900
  decides: lower-if-break lower-loop drop-repeated-mask !already-masked
  code: |
    bb.1:
    %m1 = <V_CMP_EQ_U32_e64 0, %v0|S_AND_B64 $exec, %m8|S_AND_B64 %m8, %m7|S_OR_B64 $exec, %m8|COPY %m8>
    <|$exec = S_MOV_B64 5>
    %m2 = SI_IF_BREAK <%m1|%m1|$exec>, %m9
    SI_LOOP %m2, %bb.1
    bb.2:
    %m3 = COPY %m2
    SI_END_CF %m3

a demote ends lanes only in a pixel shader:
  targets: gfx900
  signature: <amdgpu_ps|amdgpu_cs|amdgpu_vs> void @f()
  code: |
    %m1 = SI_IF %m0, %bb.2
    bb.1:
    SI_DEMOTE_I1 %m9, 0
    bb.2:
    SI_END_CF %m1
    S_ENDPGM 0

what may stand between two restores:
  code: |
    %m0 = SI_IF %m8, %bb.4
    bb.1:
    %m1 = SI_IF %m9, %bb.3
    bb.2:
    S_NOP 0
    bb.3:
    SI_END_CF %m1
    <s[30:31] = SI_CALL undef s[4:5], 0, csr_amdgpu|%x:sreg_32_xm0_xexec = S_LOAD_DWORD_IMM %ss0|S_NOP 0>
    bb.4:
    SI_END_CF %m0

a block that fell into an emptied one:
  targets: gfx900
  code: |
    %m0 = SI_IF %m8, %bb.5
    bb.1:
    %m1 = SI_IF %m9, %bb.3
    bb.2:
    S_NOP 0
    bb.3:
    SI_END_CF %m1
    S_BRANCH %bb.5
    bb.4:
    S_ENDPGM 0
    bb.5:
    SI_END_CF %m0

who reads the saved mask:
  targets: gfx900
  code: |
    %m0 = SI_IF %m8, %bb.2
    bb.1:
    bb.2:
    <|S_NOP 0, implicit %m0|SI_END_CF %m0; SI_END_CF %m0|%m1 = COPY %m0; SI_END_CF %m1>
