// RUN: %clang_cc1 -fsyntax-only -verify %s
// clang-format off

static_assert(!__has_cpp_attribute(intel::loop_fuse));

[[intel::loop_fuse(not parsed)]] void f() { // expected-warning {{unknown attribute}}
  [[intel::ivdep]] for (;;); // expected-warning {{unknown attribute}}
  []() [[intel::kernel_args_restrict]] {}(); // expected-warning {{unknown attribute}}
}
