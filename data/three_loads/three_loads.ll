; return (*a + 1) * *b ^ *c, with a pointer of its own in each lane.
define i32 @three_loads(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) nounwind {
entry:
  %x = load i32, ptr addrspace(1) %a
  %y = load i32, ptr addrspace(1) %b
  %z = load i32, ptr addrspace(1) %c
  %next = add i32 %x, 1
  %product = mul i32 %next, %y
  %mixed = xor i32 %product, %z
  ret i32 %mixed
}
