// vec, marray and the built-in functions, against the host's C library.

#include "check.h"

#include <random>

// clang-format off
#define FUNCTIONS(X)                                                           \
  X(acos(x)) X(acosh(y)) X(asin(x)) X(asinh(x)) X(atan(x)) X(atanh(x))         \
  X(cbrt(x)) X(ceil(y)) X(cos(y)) X(cosh(x)) X(erf(x)) X(erfc(x)) X(exp(x))    \
  X(exp2(x)) X(expm1(x)) X(fabs(x)) X(floor(y)) X(log(y)) X(log2(y))           \
  X(log10(y)) X(log1p(x)) X(logb(y)) X(rint(y)) X(round(y)) X(sin(y))          \
  X(sinh(x)) X(tan(x)) X(tanh(x)) X(tgamma(y)) X(trunc(y)) X(sqrt(y))          \
  X(atan2(x, y)) X(copysign(y, x)) X(fdim(y, x)) X(fmax(x, y)) X(fmin(x, y))   \
  X(fmod(y, x)) X(hypot(x, y)) X(pow(y, x)) X(remainder(y, x)) X(fma(x, y, y)) \
  X(ldexp(x, 5)) X(lgamma(y + 2))
// clang-format on

template <class T> void check_real_functions(sycl::queue &q) {
  constexpr size_t count = 50, stride = 64;
  const shared_array<T> table(q, count * stride);
  std::mt19937 random(2);
  for (size_t i = 0; i < count; ++i) {
    table[i * stride] = std::uniform_real_distribution<T>(-0.9, 0.9)(random);
    table[i * stride + 1] = std::uniform_real_distribution<T>(1.1, 9)(random);
  }
  q.parallel_for(count, [p = table.data](size_t i) {
     T *out = p + i * stride;
     const T x = *out++, y = *out++;
#define COMPUTE(call) *out++ = sycl::call;
     FUNCTIONS(COMPUTE)
     *out++ = sycl::sinpi(y);
     *out++ = sycl::cospi(y);
     *out++ = sycl::pown(x, 3);
     *out++ = sycl::rsqrt(y);
     int exponent = 0;
     T whole = 0;
     *out++ = sycl::frexp(y, &exponent);
     *out++ = exponent;
     *out++ = sycl::fract(x, &whole);
     *out++ = sycl::modf(-y, &whole);
     *out++ = whole;
   }).wait();
  for (size_t i = 0; i < count; ++i) {
    const T *out = &table[i * stride];
    const long double x = *out++, y = *out++, pi = std::acos(-1.0L);
    // 16 units in the last place is the loosest bound that OpenCL sets.
    const auto near = [&](long double exact) {
      return std::fabs(*out++ - exact) <=
             16 * std::numeric_limits<T>::epsilon() * std::fabs(exact);
    };
#define COMPARE(call) EXPECT(near(std::call));
    FUNCTIONS(COMPARE)
    EXPECT(near(std::sin(pi * y)));
    EXPECT(near(std::cos(pi * y)));
    EXPECT(near(x * x * x));
    EXPECT(near(1 / std::sqrt(y)));
    int exponent = 0;
    EXPECT(near(std::frexp(y, &exponent)) && near(exponent));
    EXPECT(near(x - std::floor(x)));
    EXPECT(near(std::trunc(y) - y) && near(-std::trunc(y)));
  }
}

TEST(real_functions) {
  check_real_functions<float>(q);
  check_real_functions<double>(q);
}

template <class T> void check_integer_functions(sycl::queue &q) {
  using limits = std::numeric_limits<T>;
  using bits = std::make_unsigned_t<T>;
  using wide = std::conditional_t<std::is_signed_v<T>, __int128, __uint128_t>;
  const T samples[] = {
      0, 1, T(-1), 77, T(0x9e3779b97f4a7c15), limits::min(), limits::max()};
  const shared_array<std::array<T, 9>> table(q, 49);
  for (size_t i = 0; i < 49; ++i)
    table[i] = {samples[i / 7], samples[i % 7]};
  q.parallel_for(49, [p = table.data](size_t i) {
     const T x = p[i][0], y = p[i][1];
     p[i] = {x,
             y,
             sycl::add_sat(x, y),
             sycl::sub_sat(x, y),
             sycl::hadd(x, y),
             sycl::mul_hi(x, y),
             sycl::popcount(x),
             sycl::clz(x),
             sycl::rotate(x, T(1))};
   }).wait();
  for (size_t i = 0; i < 49; ++i) {
    const __int128 x = table[i][0], y = table[i][1];
    const auto saturate = [](__int128 n) {
      return T(std::clamp<__int128>(n, limits::min(), limits::max()));
    };
    constexpr int width = 8 * sizeof(T);
    T ones = 0, leading = width;
    for (bits rest = x; rest != 0; rest >>= 1, --leading)
      ones += rest & 1;
    EXPECT(table[i] == std::array{T(x), T(y), saturate(x + y), saturate(x - y),
                                  T((x + y) >> 1),
                                  T(wide(x) * wide(y) >> width), ones, leading,
                                  T(bits(x) << 1 | bits(x) >> (width - 1))});
  }
}

TEST(integer_functions) {
  check_integer_functions<std::int8_t>(q);
  check_integer_functions<std::uint32_t>(q);
  check_integer_functions<std::int64_t>(q);
}

static_assert(sizeof(sycl::float3) == 16 && alignof(sycl::float3) == 16);
static_assert(sizeof(sycl::marray<float, 3>) == 12);
static_assert(!std::is_assignable_v<decltype(sycl::int4().lo()), sycl::int2>);

TEST(vectors) {
  using namespace sycl;
  const shared_array<float4> reals(q, 7);
  const shared_array<int4> ints(q, 3);
  reals[0] = {1, -2, 2.5F, 4};
  q.single_task([f = reals.data, n = ints.data] {
     const float4 v = f[0];
     f[1] = 2 * v + float4(v.hi(), 0, v.x());
     f[2] = clamp(v.swizzle<3, 2, 1, 0>(), 0.0F, 3.0F);
     f[3] = select(v, -v, v < 0);
     f[4] = cross(float4(1, 0, 0, 0), v);
     f[5] = {dot(v, v), length(float2(3e30F, 4e30F)) / 1e30F,
             static_cast<float>(any(isnan(sqrt(v)))),
             (marray<float, 3>(1, 2, 3) * v.w())[2]};
     f[6] = v;
     f[6].y() = 9;
     f[6] /= 2;
     n[0] = v > 1;
     n[1] = v.convert<int, rounding_mode::rtp>() << 1;
     n[2] = float4(1).as<int4>();
   }).wait();
  EXPECT(all(reals[1] == float4(4.5F, 0, 5, 9)));
  EXPECT(all(reals[2] == float4(3, 2.5F, 0, 1)));
  EXPECT(all(reals[3] == float4(1, 2, 2.5F, 4)));
  EXPECT(all(reals[4] == float4(0, -2.5F, -2, 0)));
  EXPECT(all(fabs(reals[5] - float4(27.25F, 5, 1, 12)) < 1e-5F));
  EXPECT(all(reals[6] == float4(0.5F, 4.5F, 1.25F, 2)));
  EXPECT(ints[0][0] == 0 && ints[0][1] == 0 && ints[0][2] == -1);
  EXPECT(all(ints[1] == int4(2, -4, 6, 8)) && !all(ints[1] == 2));
  EXPECT(all(ints[2] == 0x3f800000));
}
