// Opens every generated C and C++ file.

#ifndef CONURE_FUZZING_PRELUDE_H
#define CONURE_FUZZING_PRELUDE_H

#include "inputs.h"
#include <stdint.h>

#ifdef __cplusplus
#define KERNEL extern "C" __attribute__((noinline))
#define ENTRY extern "C" __attribute__((visibility("default")))
#else
#define KERNEL __attribute__((noinline))
#define ENTRY __attribute__((visibility("default")))
#endif

#define NUMBER(name, type)                                                     \
  typedef type name;                                                           \
  static inline name min_##name(name a, name b) { return b < a ? b : a; }      \
  static inline name max_##name(name a, name b) { return b > a ? b : a; }
NUMBER(i8, int8_t)
NUMBER(u8, uint8_t)
NUMBER(i16, int16_t)
NUMBER(u16, uint16_t)
NUMBER(i32, int32_t)
NUMBER(u32, uint32_t)
NUMBER(i64, int64_t)
NUMBER(u64, uint64_t)
NUMBER(f32, float)
NUMBER(f64, double)
typedef size_t usize;

// These set errno just as the functions of math.h do.
#define sqrt_f32 __builtin_sqrtf
#define sqrt_f64 __builtin_sqrt
#define abs_f32 __builtin_fabsf
#define abs_f64 __builtin_fabs

static inline size_t checked(size_t index, size_t length) {
  if (index >= length)
    fail(index, length);
  return index;
}

#endif
