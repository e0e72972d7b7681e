clauses:
  targets: gfx900
  decides: bundle_clause
  signature: void @f() <||noinline optnone>
  code: |
    <*70>
    bb.1:
    <*4>
    <IGLP_OPT 0|>
  palette: |
    v<0|1|2|3> = GLOBAL_LOAD_DWORD <|killed> v[<2:3|4:5|6:7>] <|:: (load (s32), addrspace 1)|:: (load (s32), addrspace 1)>
    v<0|1|2|3> = GLOBAL_LOAD_DWORD v[4:5] :: (<|volatile> load (s32), addrspace 1); v9 = GLOBAL_LOAD_DWORD v[6:7] :: (load (s32), addrspace 1)
    <1|2>* GLOBAL_STORE_DWORD <|undef> v[4:5], <|killed> v<0|1>
    <1|2>* s<0|4> = S_LOAD_DWORD_IMM s[4:5]
    <v8 = IMPLICIT_DEF|SCHED_BARRIER 0|S_NOP 0|v0 = DS_READ_B32_gfx9 v1>

kills after a clause:
  targets: gfx900
  code: |
    v0 = GLOBAL_LOAD_DWORD v[4:5]
    v1 = GLOBAL_LOAD_DWORD v[6:7]
    KILL <v[4:5]|v[8:9]|v6>
    <|KILL v7|S_NOP 0>

what a bundle lists:
  targets: gfx900
  code: |
    IGLP_OPT 0
    bb.1:
    v0 = GLOBAL_LOAD_DWORD v[4:5]<|, implicit-def v7|, implicit v9>
    v1 = GLOBAL_LOAD_DWORD v[<6:7|8:9>]<|, implicit killed v0|, implicit v0>
    v2 = GLOBAL_LOAD_DWORD v[10:11]
    KILL v[4:5]
