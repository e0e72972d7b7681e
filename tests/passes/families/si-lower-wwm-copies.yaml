a copy in all lanes, and a slot for what the caller had in them:
  targets: gfx900
  flags: -start-before=greedy,1 -stop-after=virtregrewriter,1
  fields: size
  signature: <|amdgpu_kernel> void @f()
  header: |
    registers:
      - {id: 0, class: vgpr_32, flags: [WWM_REG]}
      - {id: 1, class: vgpr_32, flags: [WWM_REG]}
    machineFunctionInfo:
      sgprForEXECCopy: 's[100:101]'
  code: |
    S_NOP 0, implicit-def %0<s=|, implicit-def $scc>
    %1 = WWM_COPY %0
    S_NOP 0, implicit %0, implicit %1<s:|, implicit $scc>
    S_ENDPGM 0
