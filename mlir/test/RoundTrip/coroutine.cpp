// RUN: %roundtrip clang++ -std=c++20 -O1 -g %s -o %t && %t | FileCheck %s

#include <coroutine>

extern "C" int printf(const char *, ...);

struct Generator {
  struct promise_type {
    int value;
    Generator get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int yielded) {
      value = yielded;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { printf("caught\n"); }
  };
  std::coroutine_handle<promise_type> handle;
};

// As this may throw, its intrinsic is invoked, not called.
struct Refusal : std::suspend_always {
  bool await_suspend(std::coroutine_handle<>) { throw 1; }
};

static int square(int x) { return x * x; }

static Generator squares() {
  for (int i = 2; i < 4; ++i)
    co_yield square(i);
  co_await Refusal();
}

int main() {
  auto handle = squares().handle;
  // CHECK: 4
  // CHECK-NEXT: 9
  // CHECK-NEXT: caught
  for (handle.resume(); !handle.done(); handle.resume())
    printf("%d\n", handle.promise().value);
  handle.destroy();
}
