// Index spaces, barriers, group algorithms, atomics and reductions.

#include "check.h"

using namespace sycl;

template <int Dims> void visit_range(queue &q, range<Dims> extent) {
  const shared_array<size_t> seen(q, extent.size() + 1);
  q.parallel_for(extent, [p = seen.data](item<Dims> it) {
     p[it.get_linear_id()] += it[0] + it.get_range(Dims - 1);
   }).wait();
  for (size_t i = 0; i < extent.size(); ++i)
    EXPECT(seen[i] == i / (extent.size() / extent[0]) + extent[Dims - 1]);
  EXPECT(seen[extent.size()] == 0);
}

TEST(ranges) {
  for (const size_t size : {0, 1, 7, 1003})
    visit_range(q, range(size));
  for (const range<2> extent : {range(1, 99), range(99, 2), range(3, 0)})
    visit_range(q, extent);
  for (const range<3> extent : {range(2, 3, 5), range(2, 41, 3)})
    visit_range(q, extent);
}

// An optimised build vectorises this loop across work-items, in whole rows of
// 64 and in a shorter one.
TEST(loop_within_a_range) {
  for (const range<2> extent : {range(3, 150), range(1, 2500)}) {
    const shared_array<float> in(q, extent[1] + 9), out(q, extent.size() + 1);
    for (size_t i = 0; i < extent[1] + 9; ++i)
      in[i] = static_cast<float>(i % 17);
    const auto filter = [in = in.data, taps = extent[0] + 6](id<2> at) {
      float sum = static_cast<float>(at[0]);
      for (size_t k = 0; k < taps; ++k)
        sum = sum / 2 + in[at[1] + k];
      return sum;
    };
    q.parallel_for(extent, [=, p = out.data](item<2> it) {
       p[it.get_linear_id()] += filter(it);
     }).wait();
    for (size_t i = 0; i < extent.size(); ++i)
      EXPECT(out[i] == filter({i / extent[1], i % extent[1]}));
    EXPECT(out[extent.size()] == 0);
  }
}

TEST(nd_range_indices) {
  const shared_array<id<3>> seen(q, 4 * 6 * 10);
  q.parallel_for(nd_range<3>({4, 6, 10}, {2, 3, 5}), [p = seen.data](auto it) {
     p[it.get_global_linear_id()] = {it.get_group_linear_id(),
                                     it.get_local_linear_id(),
                                     it.get_global_id(1)};
   }).wait();
  for (size_t i = 0; i < 240; ++i) {
    const size_t z = i / 60, y = i / 10 % 6, x = i % 10;
    EXPECT(seen[i] == id(z / 2 * 4 + y / 3 * 2 + x / 5,
                         z % 2 * 15 + y % 3 * 5 + x % 5, y));
  }
}

TEST(tiled_product) {
  constexpr size_t n = 24, tile = 8;
  const shared_array<int> a(q, n * n), c(q, n * n);
  for (size_t i = 0; i < n * n; ++i)
    a[i] = static_cast<int>(i * 7 % 13);
  q.submit([&](handler &h) {
     const local_accessor<int, 2> left({tile, tile}, h), right({tile, tile}, h);
     h.parallel_for(
         nd_range<2>({n, n}, {tile, tile}),
         [=, in = a.data, out = c.data](nd_item<2> it) {
           const size_t i = it.get_global_id(0), j = it.get_global_id(1);
           const size_t y = it.get_local_id(0), x = it.get_local_id(1);
           int sum = 0;
           for (size_t at = 0; at < it.get_global_range(0); at += tile) {
             left[y][x] = in[i * n + at + x];
             right[y][x] = in[(at + y) * n + j];
             group_barrier(it.get_group());
             for (size_t k = 0; k < it.get_local_range(0); ++k)
               sum += left[y][k] * right[k][x];
             it.barrier();
           }
           out[i * n + j] = sum;
         });
   }).wait();
  for (size_t i = 0; i < n * n; ++i) {
    int sum = 0;
    for (size_t k = 0; k < n; ++k)
      sum += a[i / n * n + k] * a[k * n + i % n];
    EXPECT(c[i] == sum);
  }
}

// Private arrays, values and divergent loops on both sides of barriers that
// only some groups reach.
TEST(state_across_barriers) {
  constexpr unsigned groups = 4, size = 12;
  const shared_array<unsigned> result(q, size_t{groups} * size);
  const auto collatz = [](unsigned x) {
    unsigned steps = 0;
    for (; x > 1; ++steps)
      x = x % 2 ? 3 * x + 1 : x / 2;
    return steps;
  };
  q.submit([&](handler &h) {
     const local_accessor<unsigned> ring(size, h);
     h.parallel_for(nd_range<1>(groups * size, size), [=, out = result.data](
                                                          nd_item<1> it) {
       const unsigned me = it.get_local_id(0);
       unsigned history[5] = {}, value = it.get_global_id(0);
       for (unsigned round = 0; round < it.get_group(0) * 3; ++round) {
         ring[me] = value;
         it.barrier();
         if (me % 3 != 0)
           history[value % 5] += collatz(value % 50);
         value += ring[(me + 1) % size];
         it.barrier();
       }
       out[it.get_global_id()] = value + history[me % 5];
     });
   }).wait();
  for (unsigned g = 0; g < groups; ++g) {
    unsigned history[size][5] = {};
    std::array<unsigned, size> values{};
    for (unsigned me = 0; me < size; ++me)
      values[me] = g * size + me;
    for (unsigned round = 0; round < g * 3; ++round) {
      const auto ring = values;
      for (unsigned me = 0; me < size; ++me) {
        if (me % 3 != 0)
          history[me][ring[me] % 5] += collatz(ring[me] % 50);
        values[me] += ring[(me + 1) % size];
      }
    }
    for (unsigned me = 0; me < size; ++me)
      EXPECT(result[g * size + me] == values[me] + history[me][me % 5]);
  }
}

TEST(group_algorithms) {
  const shared_array<std::array<int, 6>> seen(q, 20);
  q.parallel_for(nd_range<1>(20, 10), [p = seen.data](nd_item<1> it) {
     const group<1> members = it.get_group();
     const int me = static_cast<int>(it.get_global_id(0));
     std::array<int, 6> &out = p[me];
     out[0] = group_broadcast(members, me, 3);
     out[1] = reduce_over_group(members, me, maximum<>());
     out[2] = inclusive_scan_over_group(members, me, plus<>());
     out[3] = exclusive_scan_over_group(members, me, plus<>());
     out[4] =
         any_of_group(members, me == 15) + 2 * all_of_group(members, me < 12);
     out[5] = reduce_over_group(it.get_sub_group(), me, 5, plus<>());
   }).wait();
  for (int me = 0; me < 20; ++me) {
    const int first = me / 10 * 10, sum = (first + me) * (me - first + 1) / 2;
    EXPECT(seen[me] == std::array{first + 3, first + 9, sum, sum - me,
                                  first ? 1 : 2, me + 5});
  }
}

template <class T>
using atomic = atomic_ref<T, memory_order::relaxed, memory_scope::device>;

TEST(atomics) {
  struct totals {
    int count, lowest;
    unsigned bits, winners, owner;
    float real;
    long wide;
  };
  const shared_array<totals> all(q, 1);
  q.parallel_for(1000, [p = all.data](int i) {
     ++atomic<int>(p->count);
     atomic<int>(p->lowest).fetch_min(500 - i);
     atomic<unsigned>(p->bits) |= 1U << i % 20;
     atomic<float>(p->real) += 0.5F;
     atomic<long>(p->wide) -= 1L << 33;
     unsigned nobody = 0;
     if (atomic<unsigned>(p->owner).compare_exchange_strong(nobody, i + 1))
       ++p->winners;
   }).wait();
  EXPECT(all[0].count == 1000 && all[0].lowest == -499);
  EXPECT(all[0].bits == 0xfffff && all[0].winners == 1);
  EXPECT(all[0].real == 500 && all[0].wide == -(1000L << 33));
}

TEST(reductions) {
  const shared_array<long> sum(q, 1);
  const shared_array<float> peak(q, 1);
  const property_list restart{property::reduction::initialize_to_identity()};
  for (const range<2> extent : {range(0, 3), range(1, 5), range(301, 1007)}) {
    sum[0] = 100;
    peak[0] = 1e9;
    q.parallel_for(extent, reduction(sum.data, plus<>()),
                   reduction(peak.data, maximum<float>(), restart),
                   [](item<2> it, auto &total, auto &highest) {
                     total += static_cast<long>(it.get_linear_id());
                     highest.combine(static_cast<float>(it[1]));
                   })
        .wait();
    const auto n = static_cast<long>(extent.size());
    EXPECT(sum[0] == 100 + n * (n - 1) / 2);
    EXPECT(peak[0] == (n ? extent[1] - 1 : -INFINITY));
  }
}

TEST(reduction_without_identity) {
  struct span {
    long low, high, count;
  };
  const auto join = [](span a, span b) {
    return span{min(a.low, b.low), max(a.high, b.high), a.count + b.count};
  };
  span result{50, 50, 1};
  {
    buffer<span> variable(&result, 1);
    q.submit([&](handler &h) {
      h.parallel_for(nd_range<1>(96, 8), reduction(variable, h, join),
                     [](nd_item<1> it, auto &all) {
                       const auto i = static_cast<long>(it.get_global_id(0));
                       if (i > 20 && i % 2 != 0)
                         all.combine({i, i, 1});
                     });
    });
  }
  EXPECT(result.low == 21 && result.high == 95 && result.count == 39);
}
