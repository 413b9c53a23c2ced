// RUN: %roundtrip clang -O0 -g %s -o %t && %t | FileCheck %s
// RUN: %roundtrip clang -O2 -g %s -o %t && %t | FileCheck %s

#include <stdio.h>
#include <string.h>

#define OPAQUE __attribute__((noinline))

typedef int Lanes __attribute__((vector_size(16)));
typedef float Point __attribute__((ext_vector_type(3)));

OPAQUE void storeAtOddAddress(char *out, Lanes lanes) {
  Lanes doubled = lanes + lanes;
  memcpy(out, &doubled, sizeof doubled);
}

OPAQUE void copyThroughPadding(char *out, const char *in) {
  struct {
    short tag;
    long double value;
  } carrier;
  memcpy(&carrier, in, sizeof carrier);
  carrier.tag = '#' * 0x101;
  memcpy(out, &carrier, sizeof carrier);
}

OPAQUE unsigned setLowByteAfterBranch(int which) {
  union {
    unsigned word;
    unsigned char low;
  } number = {0x11111111};
  if (which)
    number.word = 0x22222222;
  number.low = 0x33;
  return number.word;
}

OPAQUE int readBitFields(int seed) {
  struct {
    unsigned a : 3, b : 14;
    signed c : 5;
  } fields, copy;
  memset(&fields, seed, sizeof fields);
  fields.b = 1000;
  copy = fields;
  return copy.a + copy.b + copy.c;
}

OPAQUE float readPartOfShortVector(float x) {
  Point point = {x, x + 1, x + 2};
  float pair[2];
  memcpy(pair, &point, sizeof pair);
  return pair[0] * pair[1];
}

int main(void) {
  _Alignas(16) char buffer[48] = {0};
  storeAtOddAddress(buffer + 1, (Lanes){1, 2, 3, 4});
  // CHECK: 2 8
  printf("%d %d\n", buffer[1], buffer[13]);

  copyThroughPadding(buffer, "abcdefghijklmnopqrstuvwxyz012345");
  // CHECK-NEXT: ##cdefghijklmnopqrstuvwxyz012345
  puts(buffer);

  // CHECK-NEXT: 22222233
  printf("%x\n", setLowByteAfterBranch(1));
  // CHECK-NEXT: 1006
  printf("%d\n", readBitFields(0xff));
  // CHECK-NEXT: 12
  printf("%g\n", readPartOfShortVector(3));
}
