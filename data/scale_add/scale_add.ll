; return (x << (shift + 1)) + y. `inreg` promises that all lanes share one shift.
define i32 @scale_add(i32 %x, i32 %y, i32 inreg %shift) nounwind {
entry:
  %amount = add i32 %shift, 1
  %scaled = shl i32 %x, %amount
  %sum = add i32 %scaled, %y
  ret i32 %sum
}
