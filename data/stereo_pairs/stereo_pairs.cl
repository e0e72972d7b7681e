kernel void stereo_pairs(global float *samples) {
  uint i = 2 * get_global_id(0);
  float left = samples[i], right = samples[i + 1];
  samples[i] = left / sqrt(1 + left * left);
  samples[i + 1] = 2 / (1 + exp(-right)) - 1;
}
