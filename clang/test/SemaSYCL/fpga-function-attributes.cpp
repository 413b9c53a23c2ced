// RUN: %clang_cc1 -triple spirv64 -fsycl-is-device -fsyntax-only -verify %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fsycl-is-host -fsyntax-only -verify %s
// clang-format off

[[intel::initiation_interval(1), altera::max_concurrency(0), intel::use_stall_enable_clusters]] void pipelined();
[[intel::disable_loop_pipelining]] void serial();
[[intel::num_simd_work_items(4), sycl::reqd_work_group_size(3, 8), intel::max_work_group_size(1, 3, 8)]] void sized();
[[intel::max_global_work_dim(0), intel::max_work_group_size(1, 1, 1), sycl::reqd_work_group_size(1)]] void task();
[[intel::no_global_work_offset, intel::scheduler_target_fmax_mhz(0), intel::kernel_args_restrict]] void tuned();
[[intel::no_global_work_offset(-5), intel::max_global_work_dim(3)]] void switched();
[[sycl::work_group_size_hint(2, 2), sycl::reqd_sub_group_size(8), intel::reqd_sub_group_size(8), sycl::device_has(1)]] void standard();

[[intel::initiation_interval(0)]] void a(); // expected-error {{between 1 and}}
[[intel::initiation_interval]] void b(); // expected-error {{takes one argument}}
[[intel::max_concurrency(-1)]] void c(); // expected-error {{between 0 and}}
[[intel::disable_loop_pipelining(1)]] void d(); // expected-error {{takes no arguments}}
[[intel::use_stall_enable_clusters(1)]] void e(); // expected-error {{takes no arguments}}
[[intel::num_simd_work_items(0)]] void f(); // expected-error {{between 1 and}}
[[intel::max_work_group_size(1, 2)]] void g(); // expected-error {{requires exactly 3 arguments}}
[[intel::max_work_group_size(1, 0, 1)]] void h(); // expected-error {{between 1 and}}
[[intel::max_global_work_dim(4)]] void i(); // expected-error {{between 0 and 3}}
[[intel::no_global_work_offset(1, 2)]] void j(); // expected-error {{takes no more than 1 argument}}
[[intel::scheduler_target_fmax_mhz(-1)]] void k(); // expected-error {{between 0 and}}
[[intel::kernel_args_restrict(1)]] void l(); // expected-error {{takes no arguments}}
[[sycl::reqd_work_group_size(1, 1, 1, 1)]] void m(); // expected-error {{takes no more than 3 arguments}}
[[intel::kernel_args_restrict]] int n; // expected-error {{only applies to functions}}
[[intel::max_concurrency(1)]] int o; // expected-error {{only applies to functions and loops}}

// expected-note@+2 {{conflicting attribute}}
// expected-error@+1 {{are not compatible}}
[[intel::disable_loop_pipelining, intel::initiation_interval(1)]] void p();
[[intel::max_concurrency(1)]] void q(); // expected-note {{conflicting attribute}}
[[intel::disable_loop_pipelining]] void q(); // expected-error {{are not compatible}}

[[intel::max_global_work_dim(0)]] // expected-note 2 {{conflicting attribute}}
[[intel::max_work_group_size(1, 2, 1)]] // expected-error {{every work-group size must be 1}}
[[sycl::reqd_work_group_size(2)]] void r(); // expected-error {{every work-group size must be 1}}
[[sycl::reqd_work_group_size(4, 6)]] // expected-note 2 {{conflicting attribute}}
[[intel::num_simd_work_items(4)]] // expected-error {{must divide the last work-group size}}
[[intel::max_work_group_size(8, 8, 4)]] void s(); // expected-error {{must not exceed the maximum}}

template <int N> struct Kernel {
  [[sycl::reqd_work_group_size(8)]] // expected-note {{conflicting attribute}}
  [[intel::num_simd_work_items(N)]] void operator()() const {} // expected-error {{must divide}}
};
Kernel<4> good;
Kernel<3> bad; // expected-note {{in instantiation of}}
