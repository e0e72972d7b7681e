; Compiled by the tests: a call, inline assembly, a divergent loop, a stack object and a buffer.
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32>, i32, i32, i32)

define internal i32 @fetch(<4 x i32> %buffer, i32 %offset) noinline {
  %value = call i32 @llvm.amdgcn.raw.buffer.load.i32(<4 x i32> %buffer, i32 %offset, i32 0, i32 3)
  %tied = call i32 asm sideeffect "; $0 $2", "=v,0,s,~{v7}"(i32 %value, i32 5)
  ret i32 %tied
}

define amdgpu_kernel void @kernel(i32 addrspace(1)* %out, <4 x i32> %buffer, float %scale) {
entry:
  %local = alloca i32, align 4, addrspace(5)
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, i32 addrspace(5)* %local
  %next = add i32 %i, 3
  %done = icmp ugt i32 %next, %id
  br i1 %done, label %exit, label %loop
exit:
  %value = call i32 @fetch(<4 x i32> %buffer, i32 %next)
  %real = uitofp i32 %value to float
  %ratio = fdiv float %real, %scale
  %bits = bitcast float %ratio to i32
  %place = getelementptr i32, i32 addrspace(1)* %out, i32 %id
  store i32 %bits, i32 addrspace(1)* %place
  ret void
}
