// Each work-item has a curve of its own, a polynomial with 32 coefficients,
// and adds up its heights at `count` points.
kernel void curves(global const float *coefficients, global const float *points,
                   global float *sums, uint count) {
  uint id = get_global_id(0);
  float c[32];
#pragma unroll
  for (int k = 0; k < 32; k++)
    c[k] = coefficients[id * 32 + k];

  float sum = 0;
#pragma nounroll
  for (uint i = 0; i < count; i++) {
    float height = 0;
#pragma unroll
    for (int k = 0; k < 32; k++)
      height = height * points[i] + c[k];
    sum += height;
  }
  sums[id] = sum;
}
