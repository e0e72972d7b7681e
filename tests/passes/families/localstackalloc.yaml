far accesses:
  targets: gfx803 gfx900
  decides: share_addresses -share_addresses
  fields: local-offset localFrameSize
  header: |
    tracksRegLiveness: true
    stack:
      - { id: 0, size: <4090|8000>, alignment: 4 }
      - { id: 1, size: <16|4090>, alignment: 8 }
      - { id: 2, size: 8000, alignment: 4 }
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', stackPtrOffsetReg: 's32' }
  code: |
    BUFFER_STORE_DWORD_OFFEN %v0, %stack.0, s[0:3], 0, 4
    BUFFER_STORE_DWORD_OFFEN %v0, %stack.2, s[0:3], 0, <0|12>
    BUFFER_STORE_DWORD_OFFEN %v0, %stack.1, s[0:3], 0, 0
    BUFFER_STORE_DWORD_OFFEN %v0, %stack.<1|2>, s[0:3], 0, 8

the last offset that fits:
  targets: gfx900
  fields: local-offset localFrameSize
  header: |
    tracksRegLiveness: true
    stack:
      - { id: 0, size: <3|4095|4096>, alignment: 1 }
      - { id: 1, size: 16, alignment: 1 }
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', stackPtrOffsetReg: 's32' }
  code: |
    BUFFER_STORE_DWORD_OFFEN %v0, %stack.1, s[0:3], 0, 0
    BUFFER_STORE_DWORD_OFFEN %v0, %stack.1, s[0:3], 0, 4

the frame keeps the distances:
  targets: gfx900
  flags: -O0 -start-before=localstackalloc -stop-after=prologepilog
  fields: offset stackSize
  signature: void @f()
  header: |
    tracksRegLiveness: true
    stack:
      - { id: 0, size: <6|4100>, alignment: 2 }
      - { id: 1, size: 16, alignment: 16 }
    machineFunctionInfo: { scratchRSrcReg: 's[0:3]', stackPtrOffsetReg: 's32', frameOffsetReg: 's33' }
  code: |
    BUFFER_STORE_DWORD_OFFEN %v0, %stack.1, s[0:3], 0, 0 :: (store (s32), addrspace 5)
    BUFFER_STORE_DWORD_OFFEN %v0, %stack.1, s[0:3], 0, 4 :: (store (s32), addrspace 5)
    SI_RETURN
