// A fixed-point filter with its taps in reverse order.
//
// sizes: n taps
// writes: i16[n]
// reads: i16[n+taps-1]:2000 i16[taps]:2000
// small: 33 8
// cache: 8000 47
// large: 6000001 200

#include <stdint.h>

void kernel(int n, int taps, int16_t *out, const int16_t *in,
            const int16_t *weight) {
  for (int i = 0; i < n; i++) {
    int32_t sum = 0;
    for (int k = 0; k < taps; k++)
      sum += in[i + taps - 1 - k] * weight[k];
    out[i] = (int16_t)(sum >> 15);
  }
}
