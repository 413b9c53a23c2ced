// RUN: %clang_cc1 -triple spirv64 -fsycl-is-device -fsyntax-only -verify %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -fsycl-is-host -fsyntax-only -verify %s
// clang-format off

[[intel::fpga_memory]] const int table[2] = {1, 2};
struct Record { [[altera::fpga_register]] int field[2]; };

void accepted() {
  [[intel::fpga_memory("MLAB"), intel::singlepump, intel::simple_dual_port]] int a[8];
  [[intel::fpga_memory("BLOCK_RAM"), intel::doublepump, intel::force_pow2_depth(0)]] static const int b[8] = {};
  [[intel::numbanks(4), intel::bankwidth(8), intel::bank_bits(4, 3), intel::private_copies(0)]] int c[8];
  [[intel::max_replicates(1), intel::merge("m", "depth")]] int d[8], e[8];
}

void refused([[intel::fpga_register]] int parameter) { // expected-error {{only applies to variables and data members}}
  [[intel::fpga_register(1)]] int a; // expected-error {{takes no arguments}}
  [[intel::fpga_memory("DRAM")]] int b; // expected-error {{requires "MLAB" or "BLOCK_RAM"}}
  [[intel::fpga_memory(1)]] int c; // expected-error {{requires a string}}
  [[intel::numbanks(3)]] int d; // expected-error {{requires a power of two}}
  [[intel::bankwidth(0)]] int e; // expected-error {{between 1 and}}
  [[intel::private_copies(-1)]] int f; // expected-error {{between 0 and}}
  [[intel::singlepump(1)]] int g; // expected-error {{takes no arguments}}
  [[intel::doublepump(1)]] int h; // expected-error {{takes no arguments}}
  [[intel::max_replicates(0)]] int i; // expected-error {{between 1 and}}
  [[intel::simple_dual_port(1)]] int j; // expected-error {{takes no arguments}}
  [[intel::merge("m")]] int k; // expected-error {{requires exactly 2 arguments}}
  [[intel::merge("m", "height")]] int l; // expected-error {{requires "depth" or "width"}}
  [[intel::merge("m}{register:1", "depth")]] int m; // expected-error {{requires a name, without braces}}
  [[intel::bank_bits]] int n; // expected-error {{takes at least 1 argument}}
  [[intel::bank_bits(1, 3)]] int o; // expected-error {{requires consecutive bits}}
  [[intel::bank_bits(0, -1)]] int p; // expected-error {{between 0 and}}
  [[intel::force_pow2_depth(2)]] int q; // expected-error {{between 0 and 1 }}

  [[intel::fpga_register]] // expected-note 2 {{conflicting attribute}}
  [[intel::fpga_memory]] // expected-error {{are not compatible}}
  [[intel::numbanks(2)]] int r; // expected-error {{are not compatible}}
  [[intel::singlepump]] // expected-note 2 {{conflicting attribute}}
  [[intel::fpga_register]] // expected-error {{are not compatible}}
  [[intel::doublepump]] int s; // expected-error {{are not compatible}}
  [[intel::fpga_memory]] // expected-note {{previous attribute}}
  [[intel::fpga_memory("MLAB")]] int t; // expected-error {{already applied with different arguments}}
}

template <int N> struct Banked {
  [[intel::bank_bits(2, 3)]] // expected-note {{conflicting attribute}}
  [[intel::numbanks(N)]] int data[16]; // expected-error {{2 to the power of the number of bits}}
};
Banked<4> good;
Banked<8> bad; // expected-note {{in instantiation of}}
