// Devices, queues, events, errors and USM.

#include "check.h"

#include <atomic>
#include <thread>

using namespace sycl;

TEST(selection) {
  const device dev = q.get_device();
  const std::string wanted = std::getenv("CONURE_SYCL_DEVICE");
  EXPECT((dev.get_backend() == backend::opencl) == (wanted == "opencl"));
  EXPECT(dev.has(aspect::emulated) == (wanted == "fpga"));
  EXPECT(!dev.get_info<info::device::name>().empty());
  EXPECT(dev.get_info<info::device::max_work_item_sizes<2>>()[1] >= 64);
  EXPECT(dev.get_platform().get_devices().front() == dev);
  EXPECT(device(cpu_selector_v).get_backend() == backend::ext_conure_native);
  EXPECT(device(aspect_selector(aspect::emulated)).is_accelerator());
  EXPECT(device([&](const device &d) { return d == dev ? 0 : -1; }) == dev);
  EXPECT_THROWS(runtime, device([](const device &) { return -1; }));
  EXPECT(queue(dev).get_context() == q.get_context());
  EXPECT_THROWS(invalid, queue(context(device(cpu_selector_v)),
                               device(accelerator_selector_v)));
}

TEST(in_order_queue) {
  queue ordered(q.get_device(), property::queue::in_order());
  const shared_array<unsigned> value(q, 1);
  unsigned expected = 0;
  for (unsigned i = 0; i < 200; ++i) {
    ordered.single_task([i, p = value.data] { *p = *p * 3 + i; });
    expected = expected * 3 + i;
  }
  ordered.wait();
  EXPECT(value[0] == expected);
}

TEST(event_dependences) {
  const shared_array<int> cells(q, 4);
  int *p = cells.data;
  std::atomic<bool> go = false;
  const event gate = q.submit([&](handler &h) {
    h.host_task([&] {
      while (!go)
        std::this_thread::yield();
      p[0] = 1;
    });
  });
  const event left = q.single_task(gate, [=] { p[1] = p[0] + 10; });
  const event right =
      q.parallel_for(1, {gate}, [=](id<1>) { p[2] = p[0] + 20; });
  const event join =
      q.single_task({left, right, event()}, [=] { p[3] = p[1] * p[2]; });
  // The queue is not in order: this overtakes the four above.
  q.single_task([] {}).wait();
  EXPECT(join.get_info<info::event::command_execution_status>() ==
         info::event_command_status::submitted);
  EXPECT(join.get_wait_list().size() == 2);
  go = true;
  join.wait();
  EXPECT(p[3] == 11 * 21);
}

TEST(profiling) {
  using namespace info::event_profiling;
  queue timed(q.get_device(), property::queue::enable_profiling());
  const event nap = timed.submit([](handler &h) {
    h.host_task(
        [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
  });
  const event next = timed.single_task(nap, [] {});
  EXPECT(next.get_profiling_info<command_end>() >=
         next.get_profiling_info<command_start>());
  EXPECT(next.get_profiling_info<command_start>() >=
         nap.get_profiling_info<command_end>());
  EXPECT(nap.get_profiling_info<command_end>() >=
         nap.get_profiling_info<command_submit>() + 2'000'000);
  EXPECT_THROWS(invalid,
                q.single_task([] {}).get_profiling_info<command_end>());
}

TEST(asynchronous_errors) {
  size_t seen = 0;
  const auto fail = [](handler &h) {
    h.host_task([] { throw exception(errc::kernel, "on purpose"); });
  };
  {
    queue failing(q.get_device(), [&](const exception_list &errors) {
      for (const std::exception_ptr &error : errors)
        EXPECT_THROWS(kernel, std::rethrow_exception(error));
      seen += errors.size();
    });
    failing.submit(fail);
    failing.submit(fail);
    failing.wait();
    EXPECT(seen == 0);
    failing.throw_asynchronous();
    EXPECT(seen == 2);
    failing.submit(fail).wait_and_throw();
    EXPECT(seen == 3);
    failing.submit(fail).wait();
  }
  EXPECT(seen == 4);
}

TEST(synchronous_errors) {
  const auto launch = [&](nd_range<2> extent) {
    q.parallel_for(extent, [](nd_item<2>) {});
  };
  EXPECT_THROWS(nd_range, launch({{10, 4}, {3, 4}}));
  EXPECT_THROWS(nd_range, launch({{4, 4}, {0, 4}}));
  EXPECT_THROWS(nd_range, launch({{1024, 1024}, {1024, 1024}}));
  const auto fixed = [&](size_t local) {
    using namespace ext::oneapi::experimental;
    q.parallel_for(nd_range<1>(8, local), properties{work_group_size<4>},
                   [](nd_item<1>) {});
  };
  EXPECT_THROWS(nd_range, fixed(2));
  EXPECT_THROWS(success, fixed(4));
  EXPECT_THROWS(invalid, q.memcpy(nullptr, &q, 1));
  EXPECT_THROWS(invalid, q.submit([](handler &h) {
    h.host_task([] {});
    h.host_task([] {});
  }));
  EXPECT_THROWS(memory_allocation, q.submit([](handler &h) {
    const local_accessor<char> huge(size_t{1} << 40, h);
  }));
  EXPECT_THROWS(kernel_argument, q.submit([](handler &h) {
    const local_accessor<int> memory(1, h);
    h.single_task([=] { memory[0] = 0; });
  }));
}

TEST(usm) {
  struct odd {
    char bytes[3];
  };
  constexpr size_t count = 100'001;
  odd *on_device = malloc_device<odd>(count, q);
  std::vector<odd> result(count);
  const event filled = q.fill(on_device, odd{{1, 2, 3}}, count);
  const event set = q.memset(on_device + 1, 9, 4, filled);
  q.copy(on_device, result.data(), count, set).wait();
  EXPECT(std::memcmp(result.data(), "\1\2\3\11\11\11\11\2\3", 9) == 0);
  EXPECT(std::memcmp(&result.back(), "\1\2\3", 3) == 0);

  EXPECT(get_pointer_type(on_device + 5, q.get_context()) ==
         usm::alloc::device);
  EXPECT(get_pointer_type(&q, q.get_context()) == usm::alloc::unknown);
  free(on_device, q);
  EXPECT_THROWS(invalid, free(on_device, q));

  void *page = aligned_alloc_host(4096, 1, q);
  EXPECT(reinterpret_cast<std::uintptr_t>(page) % 4096 == 0);
  free(page, q);
  EXPECT(malloc_shared<int>(SIZE_MAX / 2, q) == nullptr);
}

TEST(pointers_within_usm) {
  using allocator = usm_allocator<int, usm::alloc::shared>;
  std::vector<int, allocator> values(3, 7, allocator(q));
  const shared_array<int *> table(q, 1);
  table[0] = values.data();
  q.single_task([p = table.data] { p[0][2] += p[0][1]; }).wait();
  EXPECT(values[2] == 14);
}

TEST(submission_from_threads) {
  buffer<int> total(1);
  total.get_host_access()[0] = 0;
  std::vector<std::thread> threads(3);
  for (std::thread &thread : threads)
    thread = std::thread([&] {
      for (int i = 0; i < 50; ++i)
        q.submit([&](handler &h) {
          const accessor sum(total, h);
          h.single_task([=] { ++sum[0]; });
        });
    });
  for (std::thread &thread : threads)
    thread.join();
  EXPECT(total.get_host_access(read_only)[0] == 150);
}
