// The least that it takes to make a kernel.
template <class Name, class Kernel>
[[clang::sycl_kernel_entry_point(Name)]] void launch(Kernel kernel) {
  kernel();
}
