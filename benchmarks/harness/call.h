// What the timer hands to a kernel's library. adapter.rs mirrors these types.

#ifndef CONURE_BENCHMARKS_CALL_H
#define CONURE_BENCHMARKS_CALL_H

#include <stddef.h>

struct Array {
  void *data;
  size_t rows;
  size_t bytes;
};

struct Call {
  const int *sizes;
  const struct Array *arrays;
  size_t repeats;
  /// Called just before the first repeat and just after the last.
  void (*tick)(void);
};

#ifdef __cplusplus
extern "C"
#endif
    __attribute__((visibility("default"))) void run(const struct Call *call);

#endif
