; return x is odd ? 3 * x + 1 : x / 2
define i32 @odd_or_even(i32 %x) nounwind {
entry:
  %low = and i32 %x, 1
  %is_even = icmp eq i32 %low, 0
  br i1 %is_even, label %even, label %odd

odd:
  %twice = shl i32 %x, 1
  %thrice = add i32 %twice, %x
  %next = add i32 %thrice, 1
  br label %done

even:
  %half = lshr i32 %x, 1
  br label %done

done:
  %result = phi i32 [ %half, %even ], [ %next, %odd ]
  ret i32 %result
}
