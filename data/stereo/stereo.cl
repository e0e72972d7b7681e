kernel void stereo(global float *samples) {
  uint i = get_global_id(0);
  float x = samples[i];
  if (i % 2 == 0)
    samples[i] = x / sqrt(1 + x * x);     // left
  else
    samples[i] = 2 / (1 + exp(-x)) - 1;   // right
}
