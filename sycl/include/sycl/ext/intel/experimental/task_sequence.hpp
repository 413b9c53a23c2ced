//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
///
/// \file
/// Calls to a function that run, one after another, beside the calling kernel.
///
//===----------------------------------------------------------------------===//

#ifndef SYCL_EXT_INTEL_EXPERIMENTAL_TASK_SEQUENCE_HPP
#define SYCL_EXT_INTEL_EXPERIMENTAL_TASK_SEQUENCE_HPP

#include <sycl/detail/fifo.hpp>
#include <sycl/ext/intel/fpga_properties.hpp>

#include <tuple>

#ifdef __SYCL_DEVICE_ONLY__
// The image imports these, for the FPGA back end to supply.
template <auto &Function> std::size_t __sycl_task_sequence_create();
template <class... Args> void __sycl_task_sequence_async(std::size_t, Args...);
template <class Result> Result __sycl_task_sequence_get(std::size_t);
void __sycl_task_sequence_release(std::size_t);
#endif

namespace sycl::ext::intel::experimental {

template <auto &Function,
          class Properties = oneapi::experimental::empty_properties_t,
          class Signature = std::remove_reference_t<decltype(Function)>>
class task_sequence;

template <auto &Function, class Properties, class Result, class... Args,
          bool NoExcept>
class task_sequence<Function, Properties, Result(Args...) noexcept(NoExcept)> {
  static_assert(!(std::is_reference_v<Args> || ...),
                "a task takes its arguments by value");

public:
  task_sequence(const task_sequence &) = delete;
  task_sequence &operator=(const task_sequence &) = delete;

#ifdef __SYCL_DEVICE_ONLY__
  task_sequence() : id_(__sycl_task_sequence_create<Function>()) {}
  ~task_sequence() { __sycl_task_sequence_release(id_); }
  void async(Args... args) { __sycl_task_sequence_async(id_, args...); }
  Result get() { return __sycl_task_sequence_get<Result>(id_); }

private:
  size_t id_;
#else
  task_sequence() { sycl::detail::spawn_task(name, serve, this); }

  /// Waits for the outstanding calls, and drops their results.
  ~task_sequence() {
    while (outstanding_ != 0)
      get();
    const request last{};
    fifo_write(requests_, &last, true);
    response ignored;
    fifo_read(responses_, &ignored, true);
    fifo_destroy(requests_);
    fifo_destroy(responses_);
  }

  void async(Args... args) {
    request call{true, {}};
    new (&call.arguments.value) std::tuple<Args...>(args...);
    fifo_write(requests_, &call, true);
    ++outstanding_;
  }

  Result get() {
    response result;
    fifo_read(responses_, &result, true);
    --outstanding_;
    return static_cast<Result>(result.value);
  }

private:
  struct request {
    bool is_call;
    sycl::detail::uninitialized<std::tuple<Args...>> arguments;
  };
  using response = sycl::detail::uninitialized<
      std::conditional_t<std::is_void_v<Result>, char, Result>>;

  static void serve(void *address) {
    auto &self = *static_cast<task_sequence *>(address);
    for (request call{{true}, {}}; call.is_call;) {
      fifo_read(self.requests_, &call, true);
      response result;
      if (call.is_call) {
        if constexpr (std::is_void_v<Result>)
          std::apply(Function, call.arguments.value);
        else
          new (&result.value)
              Result(std::apply(Function, call.arguments.value));
      }
      fifo_write(self.responses_, &result, true);
    }
  }

  template <class Key>
  static constexpr size_t capacity =
      oneapi::experimental::detail::value_or<Key, Properties>(size_t{1});
  static constexpr const char *name =
      sycl::detail::stable_name<task_sequence>();

  sycl::detail::fifo requests_{name, sizeof(request),
                               capacity<invocation_capacity_key>, nullptr,
                               nullptr};
  // Nobody need fetch the results of a function that returns nothing.
  sycl::detail::fifo responses_{
      name, sizeof(response),
      std::is_void_v<Result> ? SIZE_MAX : capacity<response_capacity_key>,
      nullptr, nullptr};
  size_t outstanding_ = 0;
#endif
};

} // namespace sycl::ext::intel::experimental

#endif // SYCL_EXT_INTEL_EXPERIMENTAL_TASK_SEQUENCE_HPP
