lanes and the caller's SGPRs:
  targets: gfx900 gfx1030
  decides: move_through_lanes define_lane_register save_callee_saved_sgprs drop_undefined_spill
  fields: sgprForEXECCopy size isSSA noVRegs isCalleeSavedInfoValid
  signature: void @f() <|"frame-pointer"="all">
  sample: 24
  header: |
    tracksRegLiveness: true
    frameInfo: { hasCalls: <false|true> }
    stack:
      - { id: 0, size: 128, alignment: 4, type: spill-slot, stack-id: sgpr-spill }
      - { id: 1, size: 4, alignment: 4, type: spill-slot, stack-id: sgpr-spill }
    machineFunctionInfo:
      { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32', sgprForEXECCopy: 's[100:101]', hasSpilledSGPRs: true }
  code: |
    liveins: s4, s[64:95], s34
    <|s34 = S_MOV_B32 0|s33 = S_MOV_B32 0|s30 = S_MOV_B32 0|s32 = S_MOV_B32 0>
    S_CBRANCH_SCC1 %bb.2, implicit undef $scc
    bb.1:
    liveins: s4, s[64:95]
    SI_SPILL_S32_SAVE <killed|undef|> s4, %stack.1, implicit s32
    <|SI_SPILL_S1024_SAVE s[64:95], %stack.0, implicit s32>
    bb.2:
    <|s5 = SI_SPILL_S32_RESTORE %stack.1, implicit s32>
    SI_RETURN

more SGPRs than one VGPR has lanes:
  targets: gfx1030
  fields: sgprForEXECCopy size
  signature: <amdgpu_kernel|> void @f()
  header: |
    tracksRegLiveness: true
    stack:
      - { id: 0, size: 128, alignment: 4, type: spill-slot, stack-id: sgpr-spill }
      - { id: 1, size: 8, alignment: 4, type: spill-slot, stack-id: sgpr-spill }
    machineFunctionInfo:
      { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32', sgprForEXECCopy: 's100', hasSpilledSGPRs: true }
  code: |
    liveins: s[4:5], s[64:95]
    SI_SPILL_S1024_SAVE s[64:95], %stack.0, implicit s32
    bb.1:
    liveins: s[4:5]
    SI_SPILL_S64_SAVE s[4:5], %stack.1, implicit s32
    s[6:7] = SI_SPILL_S64_RESTORE %stack.1, implicit s32
    <|S_CBRANCH_SCC1 %bb.1, implicit undef $scc>
    bb.2:
    S_ENDPGM 0

the frame pointer is not spilled:
  targets: gfx900
  signature: void @f() <|"frame-pointer"="all"|naked>
  header: |
    tracksRegLiveness: true
    frameInfo: { hasCalls: <false|true> }
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32' }
  code: <s33|s34|v40> = IMPLICIT_DEF; SI_RETURN
