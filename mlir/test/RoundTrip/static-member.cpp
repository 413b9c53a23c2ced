// RUN: %roundtrip clang++ -g -c %s -o %t.o
// RUN: llvm-dwarfdump %t.o | FileCheck %s
// RUN: %roundtrip clang++ -gdwarf-4 -c %s -o %t.o
// RUN: llvm-dwarfdump %t.o | FileCheck %s

// CHECK: DW_AT_name ("Counter")
// CHECK: DW_TAG_variable
// CHECK-NEXT: DW_AT_name ("Limit")
// CHECK-NOT: DW_TAG
// CHECK: DW_AT_declaration (true)
// CHECK: DW_AT_name ("next")
struct Counter {
  static const int Limit = 8;
  Counter *next;
};

bool isLast(Counter counter) { return !counter.next; }
