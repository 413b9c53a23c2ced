// RUN: %clang_cc1 -triple spirv64 -aux-triple x86_64-linux-gnu -std=c++20 -fcxx-exceptions -fsycl-is-device -fsyntax-only -Wno-unused -verify %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -std=c++20 -fcxx-exceptions -fsycl-is-host -fsyntax-only -Wno-unused -verify=host %s
// host-no-diagnostics
// clang-format off

namespace std { class type_info; }
extern "C" void *malloc(__SIZE_TYPE__);
extern "C" float sqrtf(float);
void *operator new(__SIZE_TYPE__, void *) noexcept;

template <class K> [[clang::sycl_kernel_entry_point(K)]] void launch(K k) {
  k(); // expected-note 1+ {{called by 'launch<}}
}

int odd(int n);
int even(int n) { return n ? odd(n - 1) : 1; } // expected-note {{called by 'even'}} expected-note {{'even' declared here}}
int odd(int n) { return n ? even(n - 1) : 0; } // expected-error {{SYCL device code cannot call a function recursively}}

struct Base { virtual void f() {} }; // expected-note {{'f' declared here}}
struct Derived final : Base { void f() override {} };
struct Thrower { ~Thrower() noexcept(false) { throw 1; } }; // expected-error {{cannot use exceptions}}
struct Owner { Thrower member; }; // expected-note {{called by '~Owner'}}
int counter; // expected-note {{'counter' declared here}}
int undefined(); // expected-note {{'undefined' declared here}}
const int late = undefined(); // expected-note {{'late' declared here}}
void defaulted(int = counter++) {} // expected-error {{cannot use a mutable global or static variable}}
void variadic(...) {} // expected-note {{'variadic' declared here}}
void target() {} // expected-note {{'target' declared here}}

void forbidden(Base *b, void (*pointer)(), int *p) {
  launch([] { even(3); }); // expected-note {{called by 'operator()'}}
  launch([=] { b->f(); }); // expected-error {{cannot call a virtual function}}
  launch([=] { pointer(); }); // expected-error {{cannot call through a function pointer}}
  launch([] { (void)&target; }); // expected-error {{cannot take the address of a function}}
  launch([] { try {} catch (...) {} }); // expected-error {{cannot use exceptions}}
  launch([] { Owner o; }); // expected-note {{called by 'operator()'}}
  launch([=] { (void)typeid(*b); }); // expected-error {{cannot use run-time type information}}
  launch([=] { (void)dynamic_cast<Derived *>(b); }); // expected-error {{cannot use run-time type information}}
  launch([] { new int; }); // expected-error {{cannot allocate or free heap memory}}
  launch([=] { delete p; }); // expected-error {{cannot allocate or free heap memory}}
  launch([] { malloc(1); }); // expected-error {{cannot allocate or free heap memory}}
  launch([] { defaulted(); });
  launch([] { static int calls; ++calls; }); // expected-error {{mutable global or static}} expected-note {{'calls' declared here}}
  launch([=] { *p = late; }); // expected-error {{is not a known constant}}
  launch([] { undefined(); }); // expected-error {{cannot call an undefined function that is not SYCL_EXTERNAL}}
  launch([] { variadic(1); }); // expected-error {{cannot call a variadic function}}
  launch([] { asm(""); }); // expected-error {{cannot use inline assembly}}
}

namespace library {
[[clang::sycl_external]] void exported() { throw 1; } // expected-error {{cannot use exceptions}}
} // namespace library

constexpr int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
[[clang::sycl_external]] void elsewhere();
const int table[] = {1, 2};
void host_only() { counter = *new int; throw 1; }
[[intel::kernel_args_restrict]] void callee() {} // expected-warning {{only applies to kernels}}

void allowed(Base *b, Derived *d, int *p) {
  launch([=]() [[intel::kernel_args_restrict]] {
    constexpr int folded = factorial(4);
    int sized[factorial(2)];
    *p = folded + table[*p] + sizeof(counter) + sqrtf(*p) + __builtin_popcount(*p);
    if constexpr (folded == 0) host_only();
    [] { host_only(); };
    b->Base::f();
    d->f();
    new (p) int;
    elsewhere();
    callee();
  });
}
