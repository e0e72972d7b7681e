; if (x is even) x = x / 2; return x
define i32 @halve_if_even(i32 %x) nounwind {
entry:
  %low = and i32 %x, 1
  %is_even = icmp eq i32 %low, 0
  br i1 %is_even, label %then, label %done

then:
  %half = lshr i32 %x, 1
  br label %done

done:
  %result = phi i32 [ %x, %entry ], [ %half, %then ]
  ret i32 %result
}
