what counts as an effect:
  targets: gfx900
  signature: void @f() <||||noinline optnone>
  decides: delete-dead !no-side-effects !not-reserved
  code: <*40>
  palette: |
    v0 = GLOBAL_LOAD_DWORD v[2:3] <|:: (load (s32), addrspace 1)|:: (volatile load (s32), addrspace 1)|:: (load monotonic (s32), addrspace 1)>
    v<0|1> = <|nofpexcept> V_ADD_F32_e32 v<0|1|5>, v5
    <FAKE_USE v0|S_SLEEP 0|$exec = S_MOV_B64 0|GLOBAL_STORE_DWORD v[2:3], v1|s[30:31] = SI_CALL s[4:5], 0, csr_amdgpu|INLINEASM &"", 1>

a chain that runs round a loop:
  targets: gfx900
  header: "tracksRegLiveness: true"
  decides: delete-dead
  code: |
    %v1 = V_MOV_B32_e32 1
    bb.1:
    %v2 = PHI %v1, %bb.0, %v4, %bb.1
    %v3 = V_NOT_B32_e32 %v0
    %v4 = V_NOT_B32_e32 %v3
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
    bb.2:
    S_ENDPGM 0<|, implicit %v2|, implicit %v3>

a bundle stays whole:
  targets: gfx900
  header: "tracksRegLiveness: false"
  code: |
    BUNDLE implicit-def v0, implicit-def v1 {
    v0 = V_MOV_B32_e32 1
    v1 = V_MOV_B32_e32 2
    }
    S_ENDPGM 0, implicit v0
