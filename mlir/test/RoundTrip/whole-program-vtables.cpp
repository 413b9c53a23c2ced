// RUN: %roundtrip clang++ -O2 -flto -fwhole-program-vtables \
// RUN:   -fvisibility=hidden -fuse-ld=lld -Rpass=wholeprogramdevirt %s -o %t \
// RUN:   2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s

// The calls are resolved from the type metadata of the vtables, which names a
// class in an anonymous namespace by a distinct node.

extern "C" int printf(const char *, ...);

struct Shape {
  virtual int corners() { return 0; }
  virtual int dimensions() { return 2; }
};

namespace {
struct Square : Shape {
  int corners() override { return 4; }
};
} // namespace

// REMARK-DAG: devirtualized a call to _ZN5Shape10dimensionsEv
__attribute__((noinline)) int describe(Shape *shape) {
  return shape->corners() * 10 + shape->dimensions();
}

// REMARK-DAG: devirtualized a call to _ZN12_GLOBAL__N_16Square7cornersEv
__attribute__((noinline)) int count(Square *square) {
  return square->corners();
}

int main() {
  Shape circle;
  Square square;
  // CHECK: 2 42 4
  printf("%d %d %d\n", describe(&circle), describe(&square), count(&square));
}
