; n = 0; do { x >>= 1; n += 1; } while (x != 0); return n
define i32 @bit_length(i32 %x) nounwind {
entry:
  br label %loop

loop:
  %rest = phi i32 [ %x, %entry ], [ %shifted, %loop ]
  %count = phi i32 [ 0, %entry ], [ %counted, %loop ]
  %shifted = lshr i32 %rest, 1
  %counted = add i32 %count, 1
  %finished = icmp eq i32 %shifted, 0
  br i1 %finished, label %done, label %loop

done:
  ret i32 %counted
}
