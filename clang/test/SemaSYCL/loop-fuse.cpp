// RUN: %clang_cc1 -triple spirv64 -fsycl-is-device -fsyntax-only -verify %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fsycl-is-host -fsyntax-only -verify %s
// clang-format off

[[intel::loop_fuse]] void omitted();
[[intel::loop_fuse(0)]] void lowest();
[[altera::loop_fuse(1024 * 1024)]] void highest();
[[intel::loop_fuse_independent]] void omitted_independent();
constexpr int Two = 2;
struct Convertible { constexpr operator int() const { return 3; } };
[[altera::loop_fuse_independent(Two)]] void named();
[[intel::loop_fuse(Convertible{})]] void converted();
static_assert(__has_cpp_attribute(intel::loop_fuse));
static_assert(!__has_cpp_attribute(intel::no_such_thing));

struct Functor {
  [[intel::loop_fuse(2)]] Functor();
  [[intel::loop_fuse(2)]] void operator()() const {}
  void operator()(int) const [[intel::loop_fuse(2)]] {}
};
auto lambda = []() [[intel::loop_fuse(Two)]] {};

[[intel::loop_fuse(-1)]] void negative(); // expected-error {{'intel::loop_fuse' attribute requires integer constant between 0 and 1048576 inclusive}}
[[intel::loop_fuse_independent(
  1024 * 1024 + 1)]] void large(); // expected-error {{between 0 and 1048576}}
[[intel::loop_fuse((__int128)1 << 64)]] void wide(); // expected-error {{between 0 and 1048576}}
[[intel::loop_fuse("2")]] void text(); // expected-error {{must have integral or unscoped enumeration type}}
[[intel::loop_fuse(2.0)]] void real(); // expected-error {{must have integral or unscoped enumeration type}}
int variable; // expected-note {{declared here}}
[[intel::loop_fuse(variable)]] void varying(); // expected-error {{not an integral constant expression}} expected-note {{read of non-const}}
[[intel::loop_fuse(undeclared)]] void unknown(); // expected-error {{undeclared identifier}}
[[intel::loop_fuse(1,
  2)]] void two(); // expected-error {{takes no more than 1 argument}}

[[intel::loop_fuse]] int not_a_function; // expected-error {{'intel::loop_fuse' attribute only applies to functions}}
struct [[intel::loop_fuse]] Record; // expected-error {{only applies to functions}}
void statement() {
  [[intel::loop_fuse]] for (;;); // expected-error {{only applies to functions}}
}

[[intel::loop_fuse]] // expected-note {{conflicting attribute is here}}
[[intel::loop_fuse_independent]] void both(); // expected-error {{'intel::loop_fuse_independent' and 'intel::loop_fuse' attributes are not compatible}}
[[intel::loop_fuse_independent]] void redeclared(); // expected-note {{conflicting attribute is here}}
void redeclared();
[[altera::loop_fuse]] void redeclared() {} // expected-error {{are not compatible}}

[[intel::loop_fuse]] [[altera::loop_fuse(1)]] void same();
[[intel::loop_fuse(2)]] // expected-note {{previous attribute is here}}
[[intel::loop_fuse(3)]] void differs(); // expected-error {{already applied with different arguments}}
[[intel::loop_fuse(2)]] void later(); // expected-note {{previous attribute is here}}
[[altera::loop_fuse]] void later(); // expected-error {{already applied with different arguments}}

template <int N> [[intel::loop_fuse(N)]] void dependent() {} // expected-error {{between 0 and 1048576}}
template <class T> [[intel::loop_fuse(T::value)]] void typed() {} // expected-error {{must have integral}}
struct Real { static constexpr double value = 1; };
template <int N> [[intel::loop_fuse(N)]] void repeated(); // expected-note {{previous attribute is here}} expected-error@+1 {{already applied}}
template <int N> [[intel::loop_fuse(2)]] void repeated() {}
template <int N> void enclosing() { []() [[intel::loop_fuse(N)]] {}(); } // expected-error {{between 0 and 1048576}}
template <> [[intel::loop_fuse_independent(7)]] void dependent<5>() {}

void instantiate() {
  dependent<3>();
  dependent<-1>(); // expected-note {{in instantiation of}}
  typed<Real>(); // expected-note {{in instantiation of}}
  repeated<2>();
  repeated<3>(); // expected-note {{in instantiation of}}
  enclosing<1>();
  enclosing<-1>(); // expected-note {{in instantiation of}}
}
