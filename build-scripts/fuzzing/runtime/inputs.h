// What the driver hands to a generated program. prelude.rs mirrors these types.

#ifndef CONURE_FUZZING_INPUTS_H
#define CONURE_FUZZING_INPUTS_H

#include <stddef.h>

enum { MostSizes = 13, MostArrays = 8, MessageBytes = 256 };

struct Array {
  void *data;
  size_t length;
  /// An empty row is null.
  void **rows;
  const size_t *rowLengths;
  size_t rowCount;
  /// The end of room for a container's own table of rows, at a guard page.
  void *tableEnd;
};

struct Inputs {
  long sizes[MostSizes];
  struct Array arrays[MostArrays];
  /// Why the program stopped early, if it did.
  char message[MessageBytes];
};

#ifdef __cplusplus
extern "C"
#endif
    /// Stands for a failed assert: leaves the program by longjmp.
    __attribute__((noreturn)) void fail(size_t index, size_t length);

#endif
