// The runtime's own costs.
//
//   runtime pipes N    prints the words a second through four kernels
//   runtime submit N   prints the seconds and peak KiB for N pending commands

#include <sycl/ext/intel/fpga_extensions.hpp>

#include <sys/resource.h>

using namespace sycl;

template <int N> class channel;
template <int N> using hop = ext::intel::pipe<channel<N>, unsigned, 1>;

template <class Work> double seconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
      .count();
}

template <int N> void relay(queue &q, unsigned count) {
  q.single_task([=] {
    for (unsigned i = 0; i < count; ++i)
      hop<N + 1>::write(hop<N>::read() + 1);
  });
}

bool pipes(unsigned count) {
  queue q(ext::intel::fpga_emulator_selector_v);
  unsigned *right = malloc_shared<unsigned>(1, q);
  *right = 0;
  const double time = seconds([&] {
    q.single_task([=] {
      for (unsigned i = 0; i < count; ++i)
        hop<0>::write(i);
    });
    relay<0>(q, count);
    relay<1>(q, count);
    q.single_task([=] {
      for (unsigned i = 0; i < count; ++i)
        *right += hop<2>::read() == i + 2;
    });
    q.wait();
  });
  std::cout << count / time << '\n';
  return *right == count;
}

bool submit(unsigned count) {
  queue q;
  unsigned total = 0;
  const double time = seconds([&] {
    const unsigned one = 1;
    buffer<unsigned> sum(&total, 1), step(&one, 1);
    // While this lives no command can start, so they all pile up.
    const host_accessor gate(sum);
    for (unsigned i = 0; i < count; ++i)
      q.submit([&](handler &h) {
        const accessor out(sum, h);
        const accessor in(step, h, read_only);
        h.single_task([=] { out[0] += in[0]; });
      });
  });
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << time << ' ' << usage.ru_maxrss << '\n';
  return total == count;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    std::cerr << "usage: runtime pipes|submit COUNT\n";
    return 2;
  }
  const unsigned count = std::stoul(argv[2]);
  return (std::string(argv[1]) == "pipes" ? pipes(count) : submit(count)) ? 0
                                                                          : 1;
}
