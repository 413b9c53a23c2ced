// RUN: %clang_cc1 -triple spirv64 -fsycl-is-device -fsyntax-only -Wno-unused -Wno-empty-body -verify %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fsycl-is-host -fsyntax-only -Wno-unused -Wno-empty-body -verify %s
// clang-format off

struct Holder {
  int data[8];
  void run() { [[intel::ivdep(data)]] for (int &x : data) x = 0; }
};

void accepted(int *p, Holder h) {
  int a[8];
  [[intel::ivdep]] for (;;);
  [[altera::ivdep(2)]] while (p);
  [[intel::ivdep(a), intel::ivdep(p, 4), intel::ivdep(4, h.data), intel::ivdep]] do {} while (p);
  [[intel::initiation_interval(1), intel::max_concurrency(0), intel::enable_loop_pipelining]] for (;;);
  [[intel::disable_loop_pipelining, intel::nofusion, intel::loop_coalesce]] for (;;);
  [[intel::loop_coalesce(1), intel::max_interleaving(0), intel::speculated_iterations(0)]] for (;;);
  [[intel::loop_count_min(0), intel::loop_count_max(1LL << 40), intel::loop_count_avg(2), intel::loop_count(2)]] for (;;);
#pragma unroll 2
  [[intel::max_reinvocation_delay(1)]] for (;;);

  // A constant needs no capture.
  constexpr int N = 4;
  [] { [[intel::ivdep(N)]] for (;;) {} [[intel::numbanks(N)]] int b[N]; };
}

void refused(int *p, int n) { // expected-note {{declared here}}
  [[intel::ivdep(0)]] for (;;); // expected-warning {{a safe length below 2 has no effect}}
  [[intel::ivdep(p, 1)]] for (;;); // expected-warning {{a safe length below 2 has no effect}}
  [[intel::ivdep(-1)]] for (;;); // expected-error {{between 0 and}}
  [[intel::ivdep(n)]] for (;;); // expected-error {{not an integral constant}} expected-note {{function parameter}}
  [[intel::ivdep(p, p)]] for (;;); // expected-error {{takes one array or pointer variable and one safe length}}
  [[intel::ivdep(2, 3)]] for (;;); // expected-error {{takes one array or pointer variable}}
  [[intel::ivdep(p + 1)]] for (;;); // expected-error {{takes one array or pointer variable}}
  [[intel::ivdep(p, 2, 3)]] for (;;); // expected-error {{takes no more than 2 arguments}}
  [[intel::initiation_interval(0)]] for (;;); // expected-error {{between 1 and}}
  [[intel::max_concurrency(-1)]] for (;;); // expected-error {{between 0 and}}
  [[intel::disable_loop_pipelining(0)]] for (;;); // expected-error {{takes no arguments}}
  [[intel::enable_loop_pipelining(0)]] for (;;); // expected-error {{takes no arguments}}
  [[intel::loop_coalesce(0)]] for (;;); // expected-error {{between 1 and}}
  [[intel::max_interleaving(2)]] for (;;); // expected-error {{between 0 and 1 }}
  [[intel::speculated_iterations(-1)]] for (;;); // expected-error {{between 0 and}}
  [[intel::nofusion(1)]] for (;;); // expected-error {{takes no arguments}}
  [[intel::loop_count_min(-1)]] for (;;); // expected-error {{between 0 and}}
  [[intel::loop_count_max(-1)]] for (;;); // expected-error {{between 0 and}}
  [[intel::loop_count_avg(-1)]] for (;;); // expected-error {{between 0 and}}
  [[intel::loop_count]] for (;;); // expected-error {{takes one argument}}
  [[intel::max_reinvocation_delay(0)]] for (;;); // expected-error {{between 1 and}}
  [[intel::ivdep]] if (n) {} // expected-error {{only applies to loops}}
  [[intel::nofusion]] int local; // expected-error {{only applies to loops}}

  [[intel::disable_loop_pipelining]] // expected-note 6 {{conflicting attribute}}
  [[intel::ivdep]] // expected-error {{are not compatible}}
  [[intel::initiation_interval(1)]] // expected-error {{are not compatible}}
  [[intel::max_concurrency(1)]] // expected-error {{are not compatible}}
  [[intel::speculated_iterations(1)]] // expected-error {{are not compatible}}
  [[intel::max_reinvocation_delay(1)]] // expected-error {{are not compatible}}
  [[intel::enable_loop_pipelining]] for (;;); // expected-error {{are not compatible}}
  [[intel::loop_coalesce]] // expected-note {{previous attribute}}
  [[intel::loop_coalesce(2)]] for (;;); // expected-error {{already applied with different arguments}}
}

template <int N, class T> void dependent(T array) {
  constexpr int M = N;
  [] { [[intel::initiation_interval(M)]] for (;;) {} }(); // expected-error {{between 1 and}} expected-note {{while substituting}}
  [[intel::ivdep(array, N + 2)]] for (;;);
}
template void dependent<1>(int *);
template void dependent<0>(int *); // expected-note {{in instantiation of}}
