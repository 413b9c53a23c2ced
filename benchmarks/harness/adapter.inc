// Follows a C kernel in its translation unit and exports it to the timer.
// ARGUMENTS is the kernel's argument list, written in terms of `call`.

#include "call.h"

void run(const struct Call *call) {
  // Nothing about the arguments gets past a volatile pointer.
  __typeof__(kernel) *volatile opaque = kernel;
  call->tick();
  for (size_t i = 0; i < call->repeats; i++)
    opaque(ARGUMENTS);
  call->tick();
}
