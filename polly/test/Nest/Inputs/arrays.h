// Arrays of seeded values that end at an unmapped page, and their digests.

#ifndef POLLY_TEST_NEST_ARRAYS_H
#define POLLY_TEST_NEST_ARRAYS_H

#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noinline))

static inline void *guarded(size_t bytes) {
  size_t pages = (bytes + 65535) / 65536 * 65536;
  char *start = (char *)mmap(0, pages + 65536, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start + pages, 65536, PROT_NONE);
  return start + pages - bytes;
}

/// From 1 to 100, with a fraction, so that the order of a sum shows.
static inline double next_value(void) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return 1 + (state >> 8) % 9900 / 100.0;
}

#define ARRAY(type, count)                                                     \
  ({                                                                           \
    type *array = (type *)guarded(sizeof(type) * (count));                     \
    for (long at = 0; at < (count); at++)                                      \
      array[at] = (type)next_value();                                          \
    array;                                                                     \
  })

static inline void digest(const char *name, const void *data, size_t bytes) {
  uint64_t hash = 0;
  for (size_t at = 0; at < bytes; at++)
    hash = hash * 1099511628211 + ((const uint8_t *)data)[at];
  printf("%s %016llx\n", name, (unsigned long long)hash);
}

#define DIGEST(array, count) digest(#array, array, sizeof(*(array)) * (count))

#endif
