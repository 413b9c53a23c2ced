// Opens every generated C and C++ file.

#ifndef CONURE_FUZZING_PRELUDE_H
#define CONURE_FUZZING_PRELUDE_H

#include "inputs.h"
#include <errno.h>
#include <stdint.h>

#ifdef __cplusplus
#include <complex>
#define KERNEL extern "C" __attribute__((noinline))
#define ENTRY extern "C" __attribute__((visibility("default")))
#else
#define KERNEL __attribute__((noinline))
#define ENTRY __attribute__((visibility("default")))
#endif

#define NUMBER(name, type)                                                     \
  typedef type name;                                                           \
  typedef struct {                                                             \
    name x, y, z;                                                              \
  } name##x3;                                                                  \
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
NUMBER(usize, size_t)

#ifdef __cplusplus
using c32 = std::complex<f32>;
using c64 = std::complex<f64>;
#else
typedef _Complex float c32;
typedef _Complex double c64;
#define real(z) (__real__(z))
#define conj(z) (~(z))
#endif
#define make_c32(x) ((c32)(x))
#define make_c64(x) ((c64)(x))

// What a call leaves in errno is defined only if the compiler keeps it.
#ifdef __NO_MATH_ERRNO__
#define MATH_ERRNO 0
#else
#define MATH_ERRNO errno
#endif
ENTRY int math_errno(void) { return MATH_ERRNO; }

// These set errno just as the functions of math.h do.
#define FUNCTIONS(name, suffix)                                                \
  static inline name abs_##name(name x) { return __builtin_fabs##suffix(x); }  \
  static inline name sqrt_##name(name x) { return __builtin_sqrt##suffix(x); } \
  static inline name floor_##name(name x) {                                    \
    return __builtin_floor##suffix(x);                                         \
  }                                                                            \
  static inline name exp_##name(name x) { return __builtin_exp##suffix(x); }   \
  static inline name log_##name(name x) { return __builtin_log##suffix(x); }   \
  static inline name sin_##name(name x) { return __builtin_sin##suffix(x); }   \
  static inline name pow_##name(name x, name y) {                              \
    return __builtin_pow##suffix(x, y);                                        \
  }                                                                            \
  static inline name tried_##name(name x) {                                    \
    errno = 0;                                                                 \
    name root = sqrt_##name(x);                                                \
    return MATH_ERRNO ? -x : root;                                             \
  }
FUNCTIONS(f32, f)
FUNCTIONS(f64, )

// Two builds that agree take the same number of tickets, so none is reset.
static inline u32 volatile_ticket(void) {
  static volatile u32 next;
  u32 ticket = next;
  next = ticket + 1;
  return ticket % 251;
}

static inline u32 atomic_ticket(void) {
  static u32 next;
  return __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED) % 251;
}

static inline int overflows(i64 a, i64 b) {
  i64 sum;
  return __builtin_add_overflow(a, b, &sum);
}

#define SWAP(a, b)                                                             \
  do {                                                                         \
    __typeof__(a) kept = (a);                                                  \
    (a) = (b);                                                                 \
    (b) = kept;                                                                \
  } while (0)

static inline size_t checked(size_t index, size_t length) {
  if (index >= length)
    fail(index, length);
  return index;
}

#endif
