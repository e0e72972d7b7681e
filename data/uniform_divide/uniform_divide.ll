; return a / b, where all lanes share a and b.
define i32 @uniform_divide(i32 inreg %a, i32 inreg %b) nounwind {
  %quotient = udiv i32 %a, %b
  ret i32 %quotient
}
