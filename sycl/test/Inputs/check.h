// A minimal harness: test cases are compiled twice and under two sanitizers,
// so its cost counts.

#ifndef SYCL_TEST_CHECK_H
#define SYCL_TEST_CHECK_H

#include <sycl/sycl.hpp>

#include <cstdio>

struct test_case {
  const char *name;
  void (*run)(sycl::queue &);
  bool needs_emulator;

  test_case(const char *name, void (*run)(sycl::queue &), bool needs_emulator)
      : name(name), run(run), needs_emulator(needs_emulator) {
    all().push_back(this);
  }
  static std::vector<test_case *> &all() {
    static std::vector<test_case *> cases;
    return cases;
  }
};

inline int failures = 0;

inline void expect(bool holds, const char *text, const char *file, int line) {
  if (!holds && ++failures <= 20)
    std::fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
}

/// Returns the SYCL exception that \p action throws, or one that says success.
template <class Action> sycl::exception thrown_by(Action action) {
  try {
    action();
  } catch (const sycl::exception &error) {
    return error;
  }
  return {sycl::errc::success};
}

/// Runs every test case, each with a new queue on the default device.
inline int run_tests() {
  for (const test_case *test : test_case::all()) {
    sycl::queue q;
    if (test->needs_emulator && !q.get_device().has(sycl::aspect::emulated))
      continue;
    std::fprintf(stderr, "%s\n", test->name);
    test->run(q);
    q.wait_and_throw();
  }
  return failures != 0 || test_case::all().empty();
}

/// Zeroed shared memory that a test case owns.
template <class T> struct shared_array {
  sycl::queue q;
  T *data;

  shared_array(sycl::queue &q, size_t count)
      : q(q), data(sycl::malloc_shared<T>(count, q)) {
    std::uninitialized_value_construct_n(data, count);
  }
  shared_array(const shared_array &) = delete;
  ~shared_array() { sycl::free(data, q); }
  T &operator[](size_t index) const { return data[index]; }
};

#define TEST(name) TEST_CASE(name, false)
#define FPGA_TEST(name) TEST_CASE(name, true)
#define TEST_CASE(name, needs_emulator)                                        \
  void test_##name(sycl::queue &);                                             \
  test_case register_##name(#name, test_##name, needs_emulator);               \
  void test_##name([[maybe_unused]] sycl::queue &q)
#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define EXPECT_THROWS(error, ...)                                              \
  EXPECT(thrown_by([&] { __VA_ARGS__; }).code() == sycl::errc::error)

#endif
