// RUN: %roundtrip clang -O0 -g %s -o %t && %t | FileCheck %s
// RUN: %roundtrip clang -O2 -g %s -o %t && %t | FileCheck %s

#include <stdio.h>

static int classify(int x) {
  int bonus = 100;
  __asm__ goto("decl %0; js %l[negative]; jz %l[done]"
               : "+r"(x)
               :
               : "cc"
               : negative, done);
  bonus = 200;
  goto done;
negative:
  bonus = 300;
done:
  return bonus + x;
}

int main(void) {
  // CHECK: 299 100 204
  printf("%d %d %d\n", classify(0), classify(1), classify(5));
}
