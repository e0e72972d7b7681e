defaults:
  targets: gfx803 gfx908 gfx90a gfx942

scalar copies:
  targets: gfx900
  decides: expand_copy keep_as_note drop_needless_copy
  code: <*70>
  palette: |
    <|||dead> s<0|1> = COPY <|killed|undef> s<0|1><||, implicit-def s[0:1]|, implicit killed s[0:1]|, implicit killed s[4:5]>
    s[<0:1|2:3>] = COPY <|killed> <s[0:1]|$vcc|$scc>
    s[<0:2|4:6>] = COPY <|killed> s[8:10]
    s[<0:7|4:11|12:19>] = COPY <|killed> s[<0:7|4:11>]
    <$scc = COPY s0|$scc = COPY killed s[0:1]|s0 = COPY $scc|$vcc = COPY killed v0>

vector copies:
  code: <*40>
  palette: |
    v0 = COPY <|killed> <v1|s1>
    v[<0:1|2:3>] = COPY <|killed> <v[2:3]|s[4:5]><|, implicit $exec>
    v[<0:2|2:4>] = COPY <|killed> <v[2:4]|v[0:2]|s[4:6]>
    v[<0:3|2:5|8:11>] = COPY <|killed> <v[2:5]|s[4:7]>

copies with AGPRs:
  targets: gfx908 gfx90a
  header: |
    tracksRegLiveness: true
    machineFunctionInfo: { vgprForAGPRCopy: 'v32' }
  sample: 60
  code: |
    liveins: v[0:3], a[0:7], s[4:7]
    <|a2 = V_ACCVGPR_WRITE_B32_e64 v1|a2 = V_ACCVGPR_WRITE_B32_e64 5|a2 = V_ACCVGPR_WRITE_B32_e64 killed v3|a3 = V_ACCVGPR_WRITE_B32_e64 v1; v1 = V_MOV_B32_e32 0|a2 = V_ACCVGPR_WRITE_B32_e64 v2; S_NOP 0, implicit killed v[2:3]|a[2:3] = IMPLICIT_DEF>
    <n=a9|a10|a11|a[8:9]|a[0:3]|a[4:7]|a[8:11]|a[8:11]|v[8:11]|v8|a8> = COPY <|killed> <n:a2|s4|v0|a[2:3]|a[2:5]|a[2:5]|a[0:3]|s[4:7]|a[0:3]|a2|a2>, implicit $exec
    S_ENDPGM 0, implicit <n>, implicit <n:v0|v0|v1|v0|v0|v0|v0|v0|v0|v0|v0>

half registers:
  targets: gfx803 gfx900 gfx1100,+real-true16
  code: |
    $vgpr<0|127|128>_lo16 = COPY <|killed> $<vgpr1_lo16|sgpr1_lo16|vgpr0_lo16|vgpr128_lo16|vgpr127_lo16>
    $sgpr0_lo16 = COPY $sgpr1_lo16

high halves:
  targets: gfx900 gfx1100,+real-true16
  code: $vgpr0_<lo|hi>16 = COPY $vgpr<0|1>_<lo|hi>16

halves of AGPRs:
  targets: gfx90a
  code: $<a|v>gpr0_lo16 = COPY killed $<a|v>gpr1_lo16

wide moves:
  targets: gfx900 gfx90a gfx942 gfx1250
  decides: move_in_halves rename
  code: |
    s[0:1] = S_MOV_B64_IMM_PSEUDO <n=1|-1|-17|4294967295|4294967296|4294967297|429496729700|4607182418800017408|65>
    v[2:3] = V_MOV_B64_PSEUDO <n>
    v[4:5] = V_MOV_B64_PSEUDO <n:v[0:1]|s[0:1]|0|0|0|0|0|0|0>

moves to either vector file:
  targets: gfx90a gfx942
  code: |
    <n=a|v>0 = AV_MOV_B32_IMM_PSEUDO 3
    <n>[2:3] = AV_MOV_B64_IMM_PSEUDO <1|4294967297|8589934593>

whole waves and addresses:
  targets: gfx900 gfx1200,+wavefrontsize64
  decides: select_by_exec enter_whole_quads address_from_program_counter return_to_caller
  signature: void @f()
  ir: "@g = addrspace(1) global i32 0"
  code: |
    s[0:1] = ENTER_STRICT_W<WM|QM> -1
    v0 = V_SET_INACTIVE_B32 0, v1, 1, v2, s[0:1]
    $exec = EXIT_STRICT_W<WM|QM> s[0:1]
    s[4:5] = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @g + 8, <0|target-flags(amdgpu-rel32-hi) @g>
    SI_RETURN implicit v0

a 64-bit offset:
  targets: gfx1250
  signature: void @f()
  ir: "@g = addrspace(1) global i32 0"
  code: s[4:5] = SI_PC_ADD_REL_OFFSET64 target-flags(amdgpu-rel64) @g

indexing by m0:
  targets: gfx803
  decides: indexed_access
  code: |
    v[0:3] = V_INDIRECT_REG_WRITE_MOVREL_B32_V4 <|undef> v[0:3], v9, <3|11>
    s[0:3] = S_INDIRECT_REG_WRITE_MOVREL_B32_V4 s[0:3], s9, 3

indexing by mode:
  targets: gfx900
  code: |
    v[0:3] = V_INDIRECT_REG_WRITE_GPR_IDX_B32_V4 v[0:3], v9, <k=|killed> s0, <n=3|11>
    v8 = V_INDIRECT_REG_READ_GPR_IDX_B32_V4 v[0:3], <k> s1, <n>

scalar tuples at odd places:
  targets: gfx900
  code: |
    <s[4:8] = COPY s[12:16]|s[4:9] = COPY s[12:17]>

a kill that is carried along:
  targets: gfx900
  code: |
    v<0|4> = COPY v1, implicit killed v[0:1], implicit killed v7
    BUNDLE {
    S_NOP 0
    }
    v2 = COPY v3

pairs from odd registers:
  targets: gfx90a gfx942
  code: |
    <v[2:3] = COPY s[4:5]|v[2:4] = COPY v[6:8]|v[2:7] = COPY v[8:13]|v[2:3] = V_MOV_B64_PSEUDO 0|s[2:3] = S_MOV_B64_IMM_PSEUDO 0>

a half from a whole register:
  targets: gfx1100,+real-true16
  code: <$vgpr0_lo16 = COPY s1|$vgpr0_hi16 = COPY s1|$vgpr200_hi16 = COPY s1>

the carrier when none is named:
  targets: gfx908
  signature: void @f() "amdgpu-num-vgpr"="<8|32>"
  header: "tracksRegLiveness: true"
  code: |
    liveins: a[0:3], s4, v0
    <|a[2:3] = COPY undef v[0:1]>
    a9 = COPY <a2|s4>, implicit $exec
    S_ENDPGM 0, implicit a9

the program counter on each generation:
  targets: gfx1100 gfx1200
  signature: void @f()
  ir: "@g = addrspace(1) global i32 0"
  code: s[4:5] = SI_PC_ADD_REL_OFFSET target-flags(amdgpu-rel32-lo) @g, target-flags(amdgpu-rel32-hi) @g

a carrier for AGPRs costs no wave, and keeps off the caller's registers:
  targets: gfx908
  header: |
    tracksRegLiveness: true
    frameInfo: { isCalleeSavedInfoValid: <true|false> }
    machineFunctionInfo: { vgprForAGPRCopy: 'v63', ldsSize: <0|32768|65536> }
  code: |
    liveins: a[4:7], v[0:15], v[16:23], v[24:31], <n=v[32:34]|v[32:35]|v[32:39]>
    a[0:3] = COPY a[4:7]
    S_ENDPGM 0, implicit a[0:3], implicit v[0:15], implicit v[16:23], implicit v[24:31], implicit <n>

a whole register stands for its low half:
  targets: gfx1100,+real-true16
  code: "<$vgpr0_hi16 = COPY v1|v0 = COPY $vgpr1_hi16|$vgpr0_lo16 = COPY s1|v200 = COPY $vgpr1_lo16>"
