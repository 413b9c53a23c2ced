// Buffers and accessors: ordering, write-back and explicit copies.

#include "check.h"

#include <numeric>
#include <random>

using namespace sycl;
using ints = std::vector<int>;

void increment(queue &q, buffer<int> &data) {
  q.submit([&](handler &h) {
    const accessor cells(data, h);
    h.parallel_for(data.get_range(), [=](id<1> i) { ++cells[i]; });
  });
}

TEST(write_back) {
  const auto after = [&](auto configure) {
    ints host{1, 2};
    {
      buffer data(host);
      configure(data);
      increment(q, data);
    }
    return host;
  };
  EXPECT(after([](auto &) {}) == ints{2, 3});
  EXPECT(after([](auto &data) { data.set_write_back(false); }) == ints{1, 2});
  EXPECT(after([](auto &data) { data.set_final_data(); }) == ints{1, 2});
  ints elsewhere;
  EXPECT(after([&](auto &data) {
           data.set_final_data(std::back_inserter(elsewhere));
         }) == ints{1, 2});
  EXPECT(elsewhere == ints{2, 3});
}

TEST(sources_of_data) {
  const ints constant{5, 6};
  buffer from_constant(constant);
  buffer from_iterators(constant.begin(), constant.end());
  const auto owner = std::make_shared<int>(8);
  {
    buffer<int> from_shared(owner, 1);
    for (buffer<int> *data : {&from_constant, &from_iterators, &from_shared})
      increment(q, *data);
  }
  EXPECT(*owner == 9);
  EXPECT(host_accessor(from_constant)[1] == 7);
  EXPECT(host_accessor(from_iterators)[0] == 6);
  EXPECT(constant == ints{5, 6});
  buffer<int> empty(0);
  increment(q, empty);
  EXPECT_THROWS(invalid, buffer<int, 2>({SIZE_MAX / 2, 4}));
}

TEST(host_accessor_holds_kernels_back) {
  buffer<int> data(1);
  {
    const host_accessor cells(data, write_only, no_init);
    increment(q, data);
    q.single_task([] {}).wait();
    cells[0] = 41;
  }
  EXPECT(host_accessor(data, read_only)[0] == 42);
}

// Random commands on this device, the CPU and the host must give what running
// them one by one gives.
TEST(random_graph) {
  constexpr size_t count = 5, size = 64;
  std::vector<std::vector<unsigned>> model, real;
  for (unsigned i = 0; i < count; ++i)
    model.emplace_back(size, i);
  real = model;
  {
    queue queues[] = {q, queue(cpu_selector_v)};
    std::vector<buffer<unsigned>> buffers(real.begin(), real.end());
    std::mt19937 random(1);
    for (unsigned step = 0; step < 400; ++step) {
      const size_t to = random() % count;
      const size_t from = (to + 1 + random() % (count - 1)) % count;
      const auto update = [step](auto &out, auto &in, size_t i) {
        out[i] = out[i] * 31 + in[size - 1 - i] + step + i;
      };
      for (size_t i = 0; i < size; ++i)
        update(model[to], model[from], i);
      queues[random() % 2].submit([&](handler &h) {
        if (random() % 4 == 0) {
          const accessor out(buffers[to], h, read_write_host_task);
          const accessor in(buffers[from], h, read_only_host_task);
          h.host_task([=] {
            for (size_t i = 0; i < size; ++i)
              update(out, in, i);
          });
        } else {
          const accessor out(buffers[to], h);
          const accessor in(buffers[from], h, read_only);
          h.parallel_for(size, [=](size_t i) { update(out, in, i); });
        }
      });
      if (step % 37 == 0)
        EXPECT(host_accessor(buffers[to], read_only)[3] == model[to][3]);
    }
  }
  EXPECT(real == model);
}

TEST(ranged_accessors) {
  int cube[3][4][5] = {};
  {
    buffer<int, 3> data(&cube[0][0][0], {3, 4, 5});
    q.submit([&](handler &h) {
      const accessor part(data, h, range(2, 2, 3), id(1, 2, 1));
      h.parallel_for(part.get_range(), [=](item<3> it) {
        part[it] = 1;
        part[it[0]][it[1]][it[2]] += static_cast<int>(it.get_linear_id());
      });
    });
    EXPECT_THROWS(invalid, host_accessor(data, range(2, 2, 3), id(2, 0, 0)));
    EXPECT_THROWS(invalid, host_accessor(data, read_only, no_init));
  }
  EXPECT(cube[1][2][1] == 1 && cube[2][3][3] == 12 && cube[1][3][2] == 5);
  EXPECT(cube[1][2][0] == 0 && cube[2][3][4] == 0 && cube[0][2][1] == 0);
}

TEST(explicit_copies) {
  ints grid(12), corner(4);
  std::iota(grid.begin(), grid.end(), 0);
  {
    buffer<int, 2> data(grid.data(), {3, 4});
    buffer<int> row(4);
    q.submit([&](handler &h) {
      h.copy(accessor(data, h, range(2, 2), id(1, 2), read_only),
             accessor(row, h, write_only, no_init));
    });
    q.submit([&](handler &h) { h.fill(accessor(data, h, range(3, 1)), -1); });
    q.submit([&](handler &h) {
       h.copy(row.get_access<access::mode::read>(h), corner.data());
     }).wait();
    EXPECT_THROWS(invalid, q.submit([&](handler &h) {
      h.copy(accessor(data, h, read_only), accessor(row, h));
    }));
  }
  EXPECT(corner == ints{6, 7, 10, 11});
  EXPECT(grid == ints{-1, 1, 2, 3, -1, 5, 6, 7, -1, 9, 10, 11});
}

TEST(views_of_buffers) {
  ints host(6);
  {
    buffer whole(host);
    buffer<int> middle(whole, 2, 3);
    increment(q, middle);
    increment(q, whole);
    buffer<int, 2> rows = whole.reinterpret<int>(range(2, 3));
    EXPECT(host_accessor(rows)[1][1] == 2);
    EXPECT_THROWS(invalid, buffer<int>(whole, 4, 3));
    EXPECT_THROWS(invalid, buffer<int, 2>(rows, {0, 0}, {2, 2}));
    EXPECT_THROWS(invalid, whole.reinterpret<char>(range(5)));
  }
  EXPECT(host == ints{1, 1, 2, 2, 2, 1});
}

TEST(placeholder_and_scalar_accessors) {
  buffer<int> data(1);
  const accessor<int, 0> cell(data);
  const auto submit = [&] {
    q.submit([&](handler &h) {
      h.require(cell);
      h.single_task([=] { cell = 3; });
    });
  };
  if (q.get_backend() == backend::opencl) {
    EXPECT_THROWS(feature_not_supported, submit());
  } else {
    submit();
    EXPECT(host_accessor<int, 0>(data) == 3);
  }
}
