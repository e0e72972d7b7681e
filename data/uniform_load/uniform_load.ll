; return buffer[index]. `inreg` promises that all lanes share one buffer.
define i32 @uniform_load(ptr addrspace(8) inreg %buffer, i32 %index) nounwind {
entry:
  %offset = shl i32 %index, 2
  %value = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret i32 %value
}
