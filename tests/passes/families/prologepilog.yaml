defaults:
  fields: stackSize offset scratchRSrcReg maxCallFrameSize
  signature: void @f()
  header: &called |
    tracksRegLiveness: true
    stack:
      - { id: 0, size: <4|60|64|68|2044|4088|4096|9000>, alignment: 4 }
      - { id: 1, size: 16, alignment: 4 }
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32' }

an address as a value:
  targets: gfx803 gfx900 gfx900,+enable-flat-scratch gfx1100,+wavefrontsize64
  decides: compute_address lay_out_frame
  sample: 40
  code: |
    liveins: v0, s4, $vcc, $scc
    <n=v1 = V_MOV_B32_e32|s5 = S_MOV_B32|v1 = V_NOT_B32_e32|s5 = S_BREV_B32|s5 = S_AND_B32 s4,|v1 = V_MOV_B32_e32|s5 = S_MOV_B32|v1 = V_NOT_B32_e32> %stack.<0|1|1>
    SI_RETURN implicit <n:v1|s5|v1|s5|s5|v1|s5|v1><n:|||||, implicit $scc|, implicit $scc|, implicit $scc><|, implicit $vcc>

additions in a function:
  targets: gfx900 gfx900,+enable-flat-scratch gfx1030,+wavefrontsize64 gfx1100,+wavefrontsize64
  decides: fold_into_vector_add fold_into_scalar_add
  sample: 36
  code: &additions |
    liveins: v0, s4
    <n=v1 = V_ADD_U32_e32|v0 = V_ADD_U32_e32|v1 = V_ADD_U32_e64|v1 = V_ADD_U32_e64|v1 = V_ADD_U32_e32|v1 = V_ADD_CO_U32_e32|v1, dead s[6:7] = V_ADD_CO_U32_e64|v1, s[6:7] = V_ADD_CO_U32_e64|v1 = V_ADD_U32_e64> <n:|||4,|-3,||-15,||> %stack.<0|1|1><n:, v0|, v0|, v0|||, v0||, v0|, v0, 1>
    <m=s5|s4|s5|s5|s5> = S_ADD_I32 <m:s4,||0,|12,|> %stack.<0|1><m:|, s4|||, 0><|, implicit-def dead $scc>
    SI_RETURN implicit <n:v1|v0|v1|v1|v1|v1|v1|v1|v1>, implicit <m>, implicit v0

additions in a kernel:
  targets: gfx900 gfx1100,+wavefrontsize64
  sample: 36
  signature: amdgpu_kernel void @f()
  header: &kernel |
    tracksRegLiveness: true
    stack:
      - { id: 0, size: <4|60|64|68|2044|4088|4096|9000>, alignment: 4 }
      - { id: 1, size: 16, alignment: 4 }
    machineFunctionInfo:
      isEntryFunction: true
      scratchRSrcReg: 's[0:3]'
      stackPtrOffsetReg: 's32'
      argumentInfo:
        privateSegmentBuffer: { reg: 's[0:3]' }
        flatScratchInit: { reg: 's[8:9]' }
        privateSegmentWaveByteOffset: { reg: 's10' }
  code: *additions

buffer accesses in a function:
  targets: gfx900
  decides: fold_into_buffer_access
  code: &buffers |
    liveins: v0
    v1 = BUFFER_LOAD_DWORD_OFFEN %stack.1, s[0:3], 0, <0|7|8>
    BUFFER_ATOMIC_ADD_OFFEN v0, %stack.1, s[0:3], 0, 4
    s5 = S_MOV_B32 %stack.1
    v2 = V_LSHLREV_B32_e64 1, %stack.1
    S_ENDPGM 0, implicit v1, implicit s5, implicit v2

buffer accesses in a kernel:
  targets: gfx803
  signature: amdgpu_kernel void @f()
  header: *kernel
  code: *buffers

scratch accesses in a function:
  targets: gfx900,+enable-flat-scratch gfx942 gfx1010,+enable-flat-scratch gfx1030,+enable-flat-scratch gfx1200
  decides: fold_into_scratch_access
  sample: 16
  code: &scratch |
    liveins: v0
    v1 = SCRATCH_LOAD_DWORD_SADDR %stack.<0|1|1>, <0|3|4|7|8>
    SCRATCH_STORE_DWORD_SADDR v0, %stack.1, <0|4>
    S_ENDPGM 0, implicit v1

scratch accesses in a kernel:
  targets: gfx900,+enable-flat-scratch gfx942 gfx1010,+enable-flat-scratch gfx1030,+enable-flat-scratch
  decides: set_flat_scratch
  sample: 16
  signature: amdgpu_kernel void @f()
  header: *kernel
  code: *scratch

vector spills in a function:
  targets: gfx900 gfx900,+enable-flat-scratch gfx1030,+enable-flat-scratch
  decides: expand_spill
  sample: 20
  code: &spills |
    liveins: v[0:4], $scc
    SI_SPILL_V<n=32|64|160>_SAVE <|killed> <n:v0|v[0:1]|v[0:4]>, %stack.1, s32 :: (store (s<n>) into %stack.1, align 4, addrspace 5)
    <n:v0|v[0:1]|v[0:4]> = SI_SPILL_V<n>_RESTORE %stack.1, s32 :: (load (s<n>) from %stack.1, align 4, addrspace 5)
    S_ENDPGM 0, implicit v0<|, implicit $scc>

vector spills in a kernel:
  targets: gfx900 gfx900,+enable-flat-scratch gfx942
  sample: 12
  signature: amdgpu_kernel void @f()
  header: *kernel
  code: *spills

spills to the other vector file:
  targets: gfx908 gfx90a gfx942
  fields: stackSize vgprForAGPRCopy
  signature: void @f() "amdgpu-num-vgpr"="8"
  sample: 24
  header: |
    tracksRegLiveness: true
    stack: [{ id: 0, size: <n=4|8|16|20>, alignment: 4, type: spill-slot }]
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32', hasSpilledVGPRs: true }
  code: |
    liveins: <f=v|a><n:0|[0:1]|[0:3]|[0:4]>, <f:a|v><u=0|[0:3]|[0:5]|[0:6]|[0:7]>
    SI_SPILL_<f:V|A><n:32|64|128|160>_SAVE <|killed> <f><n:0|[0:1]|[0:3]|[0:4]>, %stack.0, s32 :: (store (s<n:32|64|128|160>) into %stack.0, align 4, addrspace 5)
    <f><n:0|[0:1]|[0:3]|[0:4]> = SI_SPILL_<f:V|A><n:32|64|128|160>_RESTORE %stack.0, s32 :: (load (s<n:32|64|128|160>) from %stack.0, align 4, addrspace 5)
    S_ENDPGM 0, implicit <f>0, implicit <f:a|v><u>

scalar spills through memory:
  targets: gfx900 gfx1030
  signature: amdgpu_kernel void @f() "amdgpu-num-vgpr"="4" "amdgpu-num-sgpr"="26"
  sample: 24
  header: |
    tracksRegLiveness: true
    stack:
      - { id: 0, size: 4, alignment: 4 }
      - { id: 1, size: 16, alignment: 4, type: spill-slot, stack-id: sgpr-spill }
    machineFunctionInfo:
      isEntryFunction: true
      hasSpilledSGPRs: true
      scratchRSrcReg: 's[0:3]'
      stackPtrOffsetReg: 's32'
      argumentInfo: { privateSegmentBuffer: { reg: 's[0:3]' }, privateSegmentWaveByteOffset: { reg: 's10' } }
  code: |
    liveins: s[4:7], <v=v0|v[0:3]>, s[8:23], $vcc
    SI_SPILL_S<n=32|64|128>_SAVE <n:s4|s[4:5]|s[4:7]>, %stack.1, implicit s32
    S_NOP 0, implicit s[4:7]
    <n:s4|s[4:5]|s[4:7]> = SI_SPILL_S<n>_RESTORE %stack.1, implicit s32
    S_ENDPGM 0, implicit s[4:7], implicit <v><|, implicit s[8:23], implicit $vcc>

no VGPR is free for an address:
  targets: gfx900
  signature: void @f() "amdgpu-num-vgpr"="4"
  sample: 8
  code: |
    liveins: v[0:3]
    <|S_NOP 0, implicit v1|S_NOP 0, implicit v2; S_NOP 0, implicit v1>
    v0 = V_OR_B32_e32 %stack.1, v0
    S_NOP 0
    S_ENDPGM 0, implicit v[0:3]

frames of functions:
  targets: gfx900 gfx1100
  decides: open_frame close_frame move_sgprs save_callee_saved_vgprs remove_call_markers
  sample: 40
  signature: void @f() <||"frame-pointer"="all"|"frame-pointer"="non-leaf"|"stackrealign"|naked> <v=|"amdgpu-num-vgpr"="2"|>
  header: |
    tracksRegLiveness: true
    frameInfo: { hasCalls: <s=false|true|true|false|false>, adjustsStack: <s>, maxAlignment: <a=4|16|64> }
    fixedStack: <f=[]|[{ id: 0, offset: 4, size: 4, alignment: 4 }]>
    stack: <s:[]|[{ id: 0, size: 6, alignment: 2 }]|[{ id: 0, type: variable-sized, alignment: 4 }]|[{ id: 0, size: 6, alignment: 2 }]|[{ id: 0, type: variable-sized, alignment: 4 }]>
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32' }
  code: |
    liveins: s[30:31]
    <s:|ADJCALLSTACKUP 20, 0; ADJCALLSTACKDOWN 20, 0|ADJCALLSTACKUP 20, 0; ADJCALLSTACKDOWN 20, 0||>
    <f:|v0 = V_MOV_B32_e32 %fixed-stack.0>
    <|S_NOP 0, implicit-def s[4:19], implicit-def s[20:27], implicit-def s[28:29], implicit-def s[40:47], implicit-def s[56:63], implicit-def s[72:79], implicit-def s[88:95], implicit-def $vcc, implicit-def s[100:101], implicit-def s[104:105]>
    <v:|v0 = IMPLICIT_DEF|v[40:41] = IMPLICIT_DEF>
    SI_RETURN

the frame pointer goes to memory:
  targets: gfx900
  signature: void @f() "frame-pointer"="all" "amdgpu-num-vgpr"="2" "amdgpu-num-sgpr"="14"
  sample: 3
  code: |
    S_NOP 0, implicit-def s[4:11], implicit-def s[12:13], implicit-def $vcc, implicit-def v[0:1]
    SI_RETURN

whole-wave registers:
  targets: gfx900 gfx1100
  decides: move_whole_wave_registers lower_whole_wave_registers turn_all_lanes_on keep_exec_copy_register
  fields: stackSize sgprForEXECCopy
  header: |
    tracksRegLiveness: true
    stack: [{ id: 0, size: 4, alignment: 4, type: spill-slot }]
    machineFunctionInfo:
      scratchRSrcReg: 's[0:3]'
      frameOffsetReg: 's33'
      stackPtrOffsetReg: 's32'
      sgprForEXECCopy: 's[100:101]'
      wwmReservedRegs: [<n='v0'|'v63'|'v1', 'v40'>]
  code: |
    liveins: s4, $scc
    S_NOP 0, implicit-def s5, implicit-def s[6:7]
    <|S_NOP 0, implicit-def v[2:33], implicit-def v[34:39], implicit-def v0>
    <n:v0|v63|v40> = SI_SPILL_S32_TO_VGPR s4, 0, undef <n:v0|v63|v40>
    SI_SPILL_WWM_V32_SAVE <n:v0|v63|v40>, %stack.0, s32 :: (store (s32) into %stack.0, addrspace 5)
    S_NOP 0<|, implicit $scc>
    SI_RETURN <|implicit undef v0>

kernels:
  targets: gfx700 gfx803 gfx900 gfx1030
  decides: choose_descriptor set_descriptor set_flat_scratch start_stack move_wave_offset
  sample: 24
  signature: <amdgpu_kernel|amdgpu_kernel|amdgpu_cs> void @f() "amdgpu-num-sgpr"="54" <||"frame-pointer"="all">
  header: |
    tracksRegLiveness: true
    frameInfo: { hasCalls: <false|true> }
    stack: <[]|[{ id: 0, size: 20, alignment: 4 }]|[{ id: 0, size: 20, alignment: 4 }]>
    machineFunctionInfo:
      isEntryFunction: true
      scratchRSrcReg: '<s[0:3]|s[48:51]|s[44:47]|s[8:11]>'
      stackPtrOffsetReg: 's32'
      frameOffsetReg: 's33'
      argumentInfo:
        privateSegmentBuffer: { reg: 's[0:3]' }
        flatScratchInit: { reg: 's[4:5]' }
        privateSegmentWaveByteOffset: { reg: 's<6|9>' }
  code: |
    <|S_NOP 0, implicit $flat_scr>
    bb.1:
    S_ENDPGM 0

a function whose callers are all known:
  targets: gfx900
  signature: <internal|> void @f() <norecurse|>
  header: "machineFunctionInfo: { scratchRSrcReg: 's[0:3]', stackPtrOffsetReg: 's32' }"
  code: v40 = V_MOV_B32_e32 0; SI_RETURN

an offset in both kinds of register:
  targets: gfx942 gfx1100
  sample: 6
  signature: amdgpu_kernel void @f()
  header: *kernel
  code: |
    liveins: v0
    v1 = SCRATCH_LOAD_DWORD_SVS v0, %stack.1, <-4|4>
    S_ENDPGM 0, implicit v1

negative offsets:
  targets: gfx900,+enable-flat-scratch gfx1010,+enable-flat-scratch gfx1200
  header: |
    tracksRegLiveness: true
    stack: [{ id: 0, size: 4, alignment: 4 }, { id: 1, size: 16, alignment: 4 }]
    machineFunctionInfo: { frameOffsetReg: 's33', stackPtrOffsetReg: 's32' }
  code: v1 = SCRATCH_LOAD_DWORD_SADDR %stack.1, <-4|-5|-8>

arguments of a call beside a frame that grows:
  targets: gfx900 gfx1100
  header: |
    tracksRegLiveness: true
    frameInfo: { hasCalls: true, adjustsStack: true }
    stack: [{ id: 0, type: variable-sized, alignment: 4 }]
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32' }
  code: ADJCALLSTACKUP <n=0|4|20>, 0; S_NOP 0; ADJCALLSTACKDOWN <n>, 0; SI_RETURN

several whole-wave registers move down:
  targets: gfx900
  header: |
    tracksRegLiveness: true
    machineFunctionInfo:
      scratchRSrcReg: 's[0:3]'
      frameOffsetReg: 's33'
      stackPtrOffsetReg: 's32'
      wwmReservedRegs: ['v<n=2|62>', 'v63']
  code: |
    liveins: s4
    v<n> = SI_SPILL_S32_TO_VGPR s4, 0, undef v<n>
    v63 = SI_SPILL_S32_TO_VGPR s4, 1, undef v63
    SI_RETURN <|implicit undef v0>

sums at the edges of an inline constant:
  targets: gfx900
  signature: amdgpu_kernel void @f()
  header: &small |
    tracksRegLiveness: true
    stack: [{ id: 0, size: 4, alignment: 4 }, { id: 1, size: 16, alignment: 4 }]
    machineFunctionInfo:
      isEntryFunction: true
      scratchRSrcReg: 's[0:3]'
      stackPtrOffsetReg: 's32'
      argumentInfo: { privateSegmentBuffer: { reg: 's[0:3]' }, privateSegmentWaveByteOffset: { reg: 's10' } }
  code: |
    v1 = V_ADD_U32_e64 <-16|-15|59|60|61|64>, %stack.<0|1>
    S_ENDPGM 0, implicit v1

an address for the vector unit beside flat scratch:
  targets: gfx900,+enable-flat-scratch
  sample: 8
  code: |
    liveins: v0, $scc
    v1 = DS_READ_B32_gfx9 %stack.1
    SI_RETURN implicit v1<|, implicit $scc>

an offset in the spill itself:
  targets: gfx900 gfx900,+enable-flat-scratch
  header: |
    tracksRegLiveness: true
    stack:
      - { id: 0, size: <4|4068|4072|4076|4080|4084>, alignment: 4 }
      - { id: 1, size: 32, alignment: 16, type: spill-slot }
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32' }
  code: |
    liveins: v[0:3]
    SI_SPILL_V128_SAVE v[0:3], %stack.1, s32, <0|4|16> :: (volatile store (s128) into %stack.1, addrspace 5)
    SI_RETURN

where the emergency slot goes:
  targets: gfx900
  fields: stackSize offset size scavengeFI maxAlignment isCalleeSavedInfoValid
  header: |
    tracksRegLiveness: true
    stack: [{ id: 0, size: <1|4087|4088|4089|4092|4093|4096>, alignment: 1 }]
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32' }
  code: <|v40 = V_MOV_B32_e32 0>; SI_RETURN

a scalar spill in a large frame:
  targets: gfx900
  fields: stackSize offset size
  signature: amdgpu_kernel void @f() "amdgpu-num-vgpr"="4"
  header: |
    tracksRegLiveness: true
    stack:
      - { id: 0, size: 5000, alignment: 4 }
      - { id: 1, size: 8, alignment: 4, type: spill-slot, stack-id: sgpr-spill }
    machineFunctionInfo:
      isEntryFunction: true
      hasSpilledSGPRs: true
      scratchRSrcReg: 's[0:3]'
      stackPtrOffsetReg: 's32'
      argumentInfo: { privateSegmentBuffer: { reg: 's[0:3]' }, privateSegmentWaveByteOffset: { reg: 's10' } }
  code: |
    liveins: s[4:7]
    SI_SPILL_S<n=32|64|96>_SAVE killed <n:s4|s[4:5]|s[4:6]>, %stack.1, implicit s32
    S_ENDPGM 0

slots for the caller's registers:
  targets: gfx900 gfx1100
  fields: stackSize offset size alignment sgprForEXECCopy
  signature: void @f() "frame-pointer"="all" <|"amdgpu-num-sgpr"="14">
  header: |
    tracksRegLiveness: true
    frameInfo: { hasCalls: <c=false|true>, adjustsStack: <c> }
    machineFunctionInfo:
      scratchRSrcReg: 's[0:3]'
      frameOffsetReg: 's33'
      stackPtrOffsetReg: 's32'
      wwmReservedRegs: ['v0']
  code: |
    S_NOP 0, implicit-def s[4:11], implicit-def s[12:13], implicit-def $vcc, implicit-def v0, implicit-def v40
    <SI_RETURN|SI_RETURN implicit v40|SI_TCRETURN undef s[4:5], 0, 0, csr_amdgpu, implicit v40>

a call whose arguments are in the frame:
  targets: gfx900 gfx1100
  header: |
    tracksRegLiveness: true
    frameInfo: { adjustsStack: true, hasCalls: true }
    stack: [{ id: 0, size: 4, alignment: 4 }]
    machineFunctionInfo:
      scratchRSrcReg: 's[0:3]'
      frameOffsetReg: 's33'
      stackPtrOffsetReg: 's32'
  code: ADJCALLSTACKUP <n=4|20>, 0; S_NOP 0; ADJCALLSTACKDOWN <n>, 0; S_ENDPGM 0

callers that are not all known:
  targets: gfx900
  signature: <private|internal> void @f() norecurse
  ir: "@table = global ptr @f0"
  header: "machineFunctionInfo: { scratchRSrcReg: 's[0:3]', stackPtrOffsetReg: 's32' }"
  code: v40 = V_MOV_B32_e32 0; SI_RETURN

arguments of a call in a kernel with a frame pointer:
  targets: gfx900 gfx1100
  signature: amdgpu_kernel void @f() "frame-pointer"="all"
  header: |
    tracksRegLiveness: true
    frameInfo: { adjustsStack: true }
    machineFunctionInfo:
      isEntryFunction: true
      scratchRSrcReg: 's[0:3]'
      stackPtrOffsetReg: 's32'
      frameOffsetReg: 's33'
      argumentInfo: { privateSegmentBuffer: { reg: 's[0:3]' }, privateSegmentWaveByteOffset: { reg: 's10' } }
  code: ADJCALLSTACKUP <n=0|4|20>, 0; S_NOP 0; ADJCALLSTACKDOWN <n>, 0; S_ENDPGM 0

a spill of nothing:
  targets: gfx900
  header: |
    tracksRegLiveness: true
    stack: [{ id: 0, size: 8, alignment: 4, type: spill-slot }]
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32' }
  code: |
    SI_SPILL_<V32_SAVE undef v0|V64_SAVE undef v[0:1]>, %stack.0, s32 :: (store (s32) into %stack.0, addrspace 5)
    SI_RETURN
