copies:
  targets: gfx900
  header: "tracksRegLiveness: true"
  decides: lower-phi drop-placeholder
  sample: 48
  code: |
    %v1 = <IMPLICIT_DEF|V_NOT_B32_e32 %v0>
    %m0 = SI_IF %m9, %bb.2
    bb.1:
    %v2 = <IMPLICIT_DEF|V_NOT_B32_e32 %v0>
    <|S_CBRANCH_SCC1 %bb.3, implicit undef $scc>
    bb.2:
    %m1 = PHI %m0, %bb.0, %m9, %bb.1
    %v3 = PHI %v1, %bb.0, %v2, %bb.1
    %v4 = PHI %v1, %bb.0, <%v2|undef %v0|%vv0.sub1>, %bb.1
    <|SI_END_CF %m1|S_NOP 0|S_NOP 0; $exec = S_MOV_B64 1>
    S_NOP 0, implicit %v3, implicit %v4
    bb.3:

a copy that may sink:
  targets: gfx900
  header: "tracksRegLiveness: true"
  code: |
    bb.1:
    %x:<k=vgpr_32|sreg_32|vgpr_32> = PHI <k:%v0|%s0|%v0>, %bb.0
    S_NOP 0
    <k:s[30:31] = SI_CALL undef s[4:5], 0, csr_amdgpu|$exec = S_MOV_B64 1|S_NOP 1>
    S_NOP 0, implicit %x
    $exec = S_MOV_B64 -1
    S_NOP 0, implicit %x

an undefined input with another reader:
  targets: gfx900
  header: "tracksRegLiveness: true"
  fields: isSSA noPhis
  code: |
    %v1 = IMPLICIT_DEF
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
    <|S_NOP 0, implicit %v1>
    bb.2:
    %m1 = PHI %m8, %bb.0, %m9, %bb.1
    %v3 = PHI %v1, %bb.0, %v0, %bb.1
    <|SI_END_CF %m8; $exec = S_OR_B64 $exec, %m9>
    S_NOP 0, implicit %v3, implicit %m1
