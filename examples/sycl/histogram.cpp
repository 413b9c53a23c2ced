// Counts letters with local memory, barriers and atomics.
//
// clang++ -fsycl histogram.cpp && CONURE_SYCL_DEVICE=opencl ./a.out

#include <sycl/sycl.hpp>

#include <iostream>
#include <string>

template <sycl::memory_scope Scope>
using counter = sycl::atomic_ref<int, sycl::memory_order::relaxed, Scope>;

int main() {
  constexpr size_t letters = 26, groups = 4;
  const std::string text = "a conure is a small parrot with a long tail";
  std::array<int, letters> counts{};

  sycl::queue queue;
  {
    sycl::buffer text_buffer(text);
    sycl::buffer count_buffer(counts);
    queue.submit([&](sycl::handler &group) {
      sycl::accessor in(text_buffer, group, sycl::read_only);
      sycl::accessor totals(count_buffer, group);
      sycl::local_accessor<int> local(letters, group);
      const sycl::nd_range<1> extent(groups * letters, letters);
      group.parallel_for(extent, [=](sycl::nd_item<1> item) {
        const size_t me = item.get_local_id(0);
        local[me] = 0;
        sycl::group_barrier(item.get_group());
        for (size_t i = item.get_global_id(0); i < in.size();
             i += groups * letters)
          if (in[i] >= 'a' && in[i] <= 'z')
            ++counter<sycl::memory_scope::work_group>(local[in[i] - 'a']);
        sycl::group_barrier(item.get_group());
        counter<sycl::memory_scope::device>(totals[me]).fetch_add(local[me]);
      });
    });
  }

  for (const char vowel : std::string("aeiou"))
    std::cout << vowel << '=' << counts[vowel - 'a'] << ' ';
  std::cout << '\n';
}
