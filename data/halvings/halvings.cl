kernel void halvings(global uint *x) {
  uint i = get_local_id(0), left = x[i], count = 0;
  do {
    left /= 2;
    count++;
  } while (left);
  x[i] = count;
}
