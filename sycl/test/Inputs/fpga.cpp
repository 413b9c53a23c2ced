// Pipes and the other FPGA extensions, on the emulator.

#include "check.h"

#include <sycl/ext/intel/experimental/task_sequence.hpp>
#include <sycl/ext/intel/fpga_extensions.hpp>

#include <thread>

using namespace sycl;
namespace intel = ext::intel;
namespace oneapi = ext::oneapi::experimental;

template <int N> class channel;
class requests;
class replies;
class ping;
class pong;
class left;
class right;

void nap() { std::this_thread::sleep_for(std::chrono::milliseconds(500)); }

FPGA_TEST(chain_of_kernels) {
  constexpr unsigned count = 5000;
  using first = intel::pipe<channel<0>, unsigned, 1>;
  using second = intel::pipe<channel<1>, uint2, 7>;
  const shared_array<unsigned> wrong(q, 1);
  q.single_task([p = wrong.data] {
    for (unsigned i = 0; i < count; ++i)
      *p += !all(second::read() == uint2(i, 3 * i));
    ++*p;
  });
  q.single_task([] {
    for (unsigned i = 0; i < count; ++i)
      second::write({i, intel::fpga_reg(first::read())});
  });
  q.single_task([] {
    for (unsigned i = 0; i < count; ++i)
      first::write(3 * i);
  });
  q.wait();
  EXPECT(wrong[0] == 1);
}

FPGA_TEST(pipes_are_bounded) {
  using pipe = intel::pipe<channel<2>, int, 5>;
  const shared_array<int> seen(q, 2);
  q.single_task([p = seen.data] {
     for (bool success = true; success; p[0] += success)
       pipe::write(p[0], success);
   }).wait();
  q.single_task([p = seen.data] {
     for (bool success = true; success;)
       if (const int word = pipe::read(success); success)
         p[1] = p[1] * 10 + word + 1;
   }).wait();
  EXPECT(seen[0] == 5 && seen[1] == 12345);
}

using to_kernel = intel::experimental::pipe<requests, int>;
using to_host = intel::experimental::pipe<replies, long>;

event echo(queue &q, int count) {
  return q.single_task([=] {
    for (int i = 0; i < count; ++i) {
      bool success = false;
      int word = 0;
      while (!success)
        word = to_kernel::read(success);
      to_host::write(2L * word);
    }
  });
}

FPGA_TEST(host_pipes) {
  bool success = true;
  to_host::read(q, success);
  EXPECT(!success);
  for (int i = 0; i < 1000; ++i)
    to_kernel::write(q, i);
  echo(q, 1000).wait();
  echo(q, 1);
  for (long i = 0; i < 1000; ++i)
    EXPECT(to_host::read(q) == 2 * i);
  to_kernel::write(q, -4);
  EXPECT(to_host::read(q) == -8);
}

FPGA_TEST(a_polling_kernel_starves_no_other) {
  using flag = atomic_ref<int, memory_order::acq_rel, memory_scope::system>;
  const shared_array<int> state(q, 1);
  int *p = state.data;
  q.single_task([=] {
    flag{ *p} = 1;
    while (flag(*p) != 2) {
    }
    flag{ *p} = 3;
  });
  q.single_task([=] {
    while (flag(*p) != 1) {
    }
    flag{ *p} = 2;
  });
  q.wait();
  EXPECT(*p == 3);
}

FPGA_TEST(pipes_with_barriers) {
  using pipe = intel::pipe<channel<3>, int>;
  const shared_array<int> sums(q, 3);
  q.parallel_for(nd_range<1>(12, 4), [p = sums.data](nd_item<1> it) {
    p[it.get_group(0)] =
        reduce_over_group(it.get_group(), pipe::read(), plus<>());
  });
  q.parallel_for(12, [](int i) { pipe::write(i); });
  q.wait();
  EXPECT(sums[0] == 6 && sums[1] == 22 && sums[2] == 38);
}

FPGA_TEST(deadlock_names_kernels_and_pipes) {
  using there = intel::pipe<ping, int, 1>;
  using back = intel::pipe<pong, int, 1>;
  const shared_array<int> ran(q, 1);
  const event stuck = q.single_task<left>([] {
    for (int i = 0; i < 2; ++i)
      there::write(i);
  });
  q.single_task<right>([] { back::read(); });
  q.single_task(stuck, [p = ran.data] { *p = 1; });
  // The main thread sleeps in join, outside the runtime.
  std::string message;
  std::thread([&] { message = thrown_by([&] { q.wait(); }).what(); }).join();
  EXPECT(message == "deadlock:\n"
                    "  kernel left waits to write to full pipe ping\n"
                    "  kernel right waits to read from empty pipe pong");
  q.wait();
  EXPECT(ran[0] == 0);

  message = thrown_by([&] { to_host::read(q); }).what();
  EXPECT(message == "deadlock:\n"
                    "  the host waits to read from empty pipe replies");
}

FPGA_TEST(deadlock_on_a_host_accessor) {
  buffer<int> data(1);
  {
    const host_accessor held(data);
    q.submit([&](handler &h) { h.fill(accessor(data, h), 5); });
    EXPECT_THROWS(runtime, q.wait());
  }
  EXPECT(host_accessor(data)[0] == 5);
}

FPGA_TEST(a_slow_host_is_no_deadlock) {
  const shared_array<int> seen(q, 1);
  const event reader =
      q.single_task([p = seen.data] { *p = to_kernel::read(); });
  std::thread late([&] {
    nap();
    to_kernel::write(q, 17);
  });
  reader.wait();
  late.join();
  EXPECT(seen[0] == 17);
}

FPGA_TEST(pipes_need_the_emulator) {
  queue cpu(cpu_selector_v, [](const exception_list &list) {
    std::rethrow_exception(*list.begin());
  });
  EXPECT_THROWS(feature_not_supported, to_kernel::write(cpu, 1));
  EXPECT_THROWS(feature_not_supported, echo(cpu, 1).wait_and_throw());
  EXPECT_THROWS(runtime, device{intel::fpga_selector_v});
}

using between_tasks = intel::pipe<channel<4>, int, 1>;

void produce(int count) {
  for (int i = 1; i <= count; ++i)
    between_tasks::write(i);
}

int consume(int count, int scale) {
  int sum = 0;
  for (int i = 0; i < count; ++i)
    sum += scale * between_tasks::read();
  return sum;
}

FPGA_TEST(task_sequences) {
  const shared_array<int> sums(q, 2);
  q.single_task([p = sums.data] {
     intel::experimental::task_sequence<consume> consumer;
     intel::experimental::task_sequence<produce> producer;
     consumer.async(10, 1);
     consumer.async(10, 2);
     for (int i = 0; i < 4; ++i)
       producer.async(5);
     p[0] = consumer.get();
     p[1] = consumer.get();
   }).wait();
  EXPECT(sums[0] == 30 && sums[1] == 60);
}

oneapi::device_global<int[3]> weights;

FPGA_TEST(device_globals) {
  queue cpu(cpu_selector_v);
  const auto bump = [](queue &on) {
    on.single_task([] { weights[2] += weights[0] + 1; }).wait();
    int last = 0;
    on.copy(weights, &last, 1, 2).wait();
    return last;
  };
  const int initial[3] = {5, 6, 7};
  q.copy(initial, weights).wait();
  EXPECT(bump(q) == 13);
  EXPECT(bump(cpu) == 1);
  EXPECT(bump(q) == 19);
  EXPECT_THROWS(invalid, q.copy(initial, weights, 2, 2));
}

struct scale {
  using properties = decltype(oneapi::properties{
      intel::experimental::buffer_location<1>, oneapi::alignment<8>});
  oneapi::annotated_arg<int *, properties> data;
  oneapi::annotated_arg<int, decltype(oneapi::properties{
                                 intel::experimental::conduit})>
      factor;

  static auto get(oneapi::properties_tag) {
    return oneapi::properties{intel::experimental::streaming_interface<>};
  }

  void operator()() const {
    using unit = intel::lsu<intel::burst_coalesce<true>>;
    const intel::device_ptr<int> cells(data);
    const oneapi::annotated_ptr<int, properties> same(data);
    intel::fpga_loop_fuse<1>([&] {
      for (int i = 0; i < 2; ++i)
        unit::store(cells + i, unit::load(cells + i) * factor);
      for (int i = 0; i < 2; ++i)
        same[i] += data[i];
    });
  }
};

FPGA_TEST(annotations_keep_values) {
  const shared_array<int> cells(q, 2);
  cells[0] = 1;
  cells[1] = 2;
  q.single_task(scale{cells.data, 5}).wait();
  EXPECT(cells[0] == 10 && cells[1] == 20);
}
