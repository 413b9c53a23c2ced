// RUN: %roundtrip clang -O2 -ffp-model=strict %s -lm -o %t
// RUN: %t | FileCheck %s

#include <fenv.h>
#include <math.h>
#include <stdio.h>

int main(void) {
  double one = 1, three = 3, zero = 0;
  fesetround(FE_UPWARD);
  double up = one / three, root = sqrt(three);
  float narrow = up;
  fesetround(FE_DOWNWARD);
  // CHECK: 1 1 1
  printf("%d %d %d\n", up > one / three, root > sqrt(three),
         narrow > (float)up);

  feclearexcept(FE_ALL_EXCEPT);
  (void)(one / zero);
  // CHECK-NEXT: raised
  puts(fetestexcept(FE_DIVBYZERO) ? "raised" : "quiet");
}
