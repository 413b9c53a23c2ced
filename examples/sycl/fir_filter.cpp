// A streaming filter for an FPGA. The host feeds samples through a pipe, one
// kernel smooths them, and another keeps every fourth.
//
// clang++ -fsycl -fintelfpga fir_filter.cpp && ./a.out

#include <sycl/ext/intel/fpga_extensions.hpp>
#include <sycl/sycl.hpp>

#include <iostream>

namespace intel = sycl::ext::intel;

using samples = intel::experimental::pipe<class samples_id, int>;
using smoothed = intel::pipe<class smoothed_id, int, 4>;
using results = intel::experimental::pipe<class results_id, int>;

constexpr int count = 32, taps = 5, keep_every = 4;

int main() {
  sycl::queue queue(intel::fpga_emulator_selector_v);

  queue.single_task<class smooth>([] {
    constexpr int weights[taps] = {1, 4, 6, 4, 1};
    [[intel::fpga_register]] int window[taps] = {};
    [[intel::initiation_interval(1)]] for (int n = 0; n < count; ++n) {
      for (int i = taps - 1; i > 0; --i)
        window[i] = window[i - 1];
      window[0] = samples::read();
      int sum = 0;
#pragma unroll
      for (int i = 0; i < taps; ++i)
        sum = intel::fpga_reg(sum) + weights[i] * window[i];
      smoothed::write(sum / 16);
    }
  });

  queue.single_task<class decimate>([] {
    for (int n = 1; n <= count; ++n)
      if (const int value = smoothed::read(); n % keep_every == 0)
        results::write(value);
  });

  for (int n = 0; n < count; ++n)
    samples::write(queue, n / 10 % 2 * 160); // A square wave.
  for (int n = 0; n < count / keep_every; ++n)
    std::cout << results::read(queue) << ' ';
  std::cout << '\n';
  queue.wait();
}
