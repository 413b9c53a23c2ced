// An error that the program cannot be told of ends it, with the reason.
//
// RUN: %clangxx -fsycl -fintelfpga -O0 %s -o %t
// RUN: not --crash %t 2>&1 | FileCheck %s --check-prefix=BUFFER
// RUN: not --crash %t task 2>&1 | FileCheck %s --check-prefix=TASK

#include <sycl/ext/intel/fpga_extensions.hpp>

class consumer;
class never_written;

int main(int argc, char **) {
  sycl::queue q(sycl::ext::intel::fpga_emulator_selector_v);
  if (argc > 1) {
    // TASK: unhandled asynchronous error: out of cheese
    q.submit([](sycl::handler &h) {
       h.host_task([] { throw std::runtime_error("out of cheese"); });
     }).wait();
    return 0;
  }

  // BUFFER: deadlock:
  // BUFFER-NEXT: kernel consumer waits to read from empty pipe never_written
  int result = 0;
  sycl::buffer<int> data(&result, 1);
  q.submit([&](sycl::handler &h) {
    const sycl::accessor out(data, h);
    h.single_task<consumer>(
        [=] { out[0] = sycl::ext::intel::pipe<never_written, int>::read(); });
  });
}
