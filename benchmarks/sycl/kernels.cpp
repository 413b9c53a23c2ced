// Six kernels on the CPU device. Prints each one's name, its best time in
// seconds and a checksum.

#include <sycl/sycl.hpp>

#include <chrono>
#include <cmath>
#include <cstdio>

using namespace sycl;

// Sizes reach the kernels at run time, as they do in most programs.
volatile size_t one = 1;

struct benchmark {
  queue q{cpu_selector_v, property::queue::in_order()};

  float *array(size_t count) {
    float *values = malloc_shared<float>(count, q);
    for (size_t i = 0; i < count; ++i)
      values[i] = static_cast<float>(i * 2654435761U % 1024) / 1024;
    return values;
  }

  template <class Submit>
  void measure(const char *name, const float *result, size_t count,
               Submit submit) {
    using clock = std::chrono::steady_clock;
    std::chrono::duration<double> best = std::chrono::hours(1);
    for (int i = 0; i < 15; ++i) {
      const clock::time_point start = clock::now();
      submit();
      q.wait_and_throw();
      best = std::min<decltype(best)>(best, clock::now() - start);
    }
    double sum = 0;
    for (size_t i = 0; i < count; ++i)
      sum += std::fabs(result[i]);
    std::printf("%s %.9f %.9g\n", name, best.count(), sum);
  }

  void triad() {
    const size_t n = one << 24;
    float *a = array(n), *b = array(n), *c = array(n);
    measure("triad", a, n, [&] {
      q.parallel_for(n, [=](id<1> i) { a[i] = b[i] + 3 * c[i]; });
    });
  }

  void stencil() {
    const size_t n = one * 2048;
    float *in = array(n * n), *out = array(n * n);
    measure("stencil", out, n * n, [&] {
      q.parallel_for(range(n - 2, n - 2), [=](id<2> at) {
        const size_t i = (at[0] + 1) * n + at[1] + 1;
        out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
      });
    });
  }

  void product() {
    const size_t n = one * 768;
    float *a = array(n * n), *b = array(n * n), *c = array(n * n);
    measure("product", c, n * n, [&] {
      q.parallel_for(range(n, n), [=](id<2> at) {
        float sum = 0;
        for (size_t k = 0; k < n; ++k)
          sum += a[at[0] * n + k] * b[k * n + at[1]];
        c[at[0] * n + at[1]] = sum;
      });
    });
  }

  void n_body() {
    const size_t n = one * 4096;
    float *x = array(3 * n), *y = x + n + 1, *z = x + 2 * n - 7;
    float *force = array(3 * n);
    measure("n-body", force, 3 * n, [&] {
      q.parallel_for(n, [=](size_t i) {
        float fx = 0, fy = 0, fz = 0;
        for (size_t j = 0; j < n; ++j) {
          const float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
          const float inverse =
              sycl::rsqrt(dx * dx + dy * dy + dz * dz + 0.01F);
          const float scale = inverse * inverse * inverse;
          fx += dx * scale;
          fy += dy * scale;
          fz += dz * scale;
        }
        force[i] = fx;
        force[n + i] = fy;
        force[2 * n + i] = fz;
      });
    });
  }

  void tiled_product() {
    constexpr size_t tile = 16;
    const size_t n = one * 768;
    float *a = array(n * n), *b = array(n * n), *c = array(n * n);
    const auto group = [&](handler &h) {
      const local_accessor<float, 2> left({tile, tile}, h),
          right({tile, tile}, h);
      h.parallel_for(nd_range<2>({n, n}, {tile, tile}), [=](nd_item<2> it) {
        const size_t i = it.get_global_id(0), j = it.get_global_id(1);
        const size_t y = it.get_local_id(0), x = it.get_local_id(1);
        float sum = 0;
        for (size_t at = 0; at < n; at += tile) {
          left[y][x] = a[i * n + at + x];
          right[y][x] = b[(at + y) * n + j];
          group_barrier(it.get_group());
          for (size_t k = 0; k < tile; ++k)
            sum += left[y][k] * right[k][x];
          group_barrier(it.get_group());
        }
        c[i * n + j] = sum;
      });
    };
    measure("tiled-product", c, n * n, [&] { q.submit(group); });
  }

  void tree_sum() {
    const size_t n = one << 23, size = one * 256;
    float *in = array(n), *sums = array(n / size);
    const auto group = [&](handler &h) {
      const local_accessor<float> partial(size, h);
      h.parallel_for(nd_range<1>(n, size), [=](nd_item<1> it) {
        const size_t me = it.get_local_id(0);
        partial[me] = in[it.get_global_id(0)];
        for (size_t step = size / 2; step > 0; step /= 2) {
          group_barrier(it.get_group());
          if (me < step)
            partial[me] += partial[me + step];
        }
        if (me == 0)
          sums[it.get_group(0)] = partial[0];
      });
    };
    measure("tree-sum", sums, n / size, [&] { q.submit(group); });
  }
};

int main() {
  benchmark all;
  all.triad();
  all.stencil();
  all.product();
  all.n_body();
  all.tiled_product();
  all.tree_sum();
}
