; return index < 0 ? -1 : buffer[index], where each lane may bring a different buffer.
define i32 @waterfall_in_branch(ptr addrspace(8) %buffer, i32 %index) nounwind {
entry:
  %wanted = icmp sge i32 %index, 0
  br i1 %wanted, label %load, label %done

load:
  %offset = shl i32 %index, 2
  %value = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  br label %done

done:
  %result = phi i32 [ -1, %entry ], [ %value, %load ]
  ret i32 %result
}
