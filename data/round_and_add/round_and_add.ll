; return x + ((int)scale | 1). `inreg` promises that all lanes share one scale.
define i32 @round_and_add(i32 %x, float inreg %scale) nounwind {
  %whole = fptosi float %scale to i32
  %odd = or i32 %whole, 1
  %sum = add i32 %x, %odd
  ret i32 %sum
}
