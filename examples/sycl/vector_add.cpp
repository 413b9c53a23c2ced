// clang++ -fsycl vector_add.cpp && ./a.out

#include <sycl/sycl.hpp>

#include <iostream>
#include <numeric>
#include <vector>

int main() {
  constexpr size_t count = 1024;
  std::vector<int> a(count), b(count, 1), sum(count);
  std::iota(a.begin(), a.end(), 0);

  sycl::queue queue;
  {
    sycl::buffer a_buffer(a), b_buffer(b), sum_buffer(sum);
    queue.submit([&](sycl::handler &group) {
      sycl::accessor x(a_buffer, group, sycl::read_only);
      sycl::accessor y(b_buffer, group, sycl::read_only);
      sycl::accessor out(sum_buffer, group, sycl::write_only, sycl::no_init);
      group.parallel_for(count, [=](sycl::id<1> i) { out[i] = x[i] + y[i]; });
    });
  } // The buffers wait for the kernel here, and write the result back.

  std::cout << queue.get_device().get_info<sycl::info::device::name>()
            << ": the last sum is " << sum.back() << '\n';
}
