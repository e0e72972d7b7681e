kernel void brighten(global float *pixels, float gain, uint n) {
  uint i = get_global_id(0);
  if (i < n)
    pixels[i] = fmin(pixels[i] * gain, 1.0f);
}
