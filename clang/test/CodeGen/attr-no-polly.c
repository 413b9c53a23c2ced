// RUN: %clang_cc1 -std=c99 -emit-llvm %s -o - | FileCheck %s

// CHECK: define {{.*}} @declared({{.*}}) #[[OFF:[0-9]+]]
__attribute__((no_polly)) void declared(int *a);
void declared(int *a) { a[0] = 0; }

// CHECK: define {{.*}} @nests({{.*}}) #[[ON:[0-9]+]]
// CHECK: br label %{{[^,]+$}}
// CHECK: br label %{{.*}}, !llvm.loop ![[INNER:[0-9]+]]
// CHECK: br label %{{.*}}, !llvm.loop ![[OUTER:[0-9]+]]
// CHECK: br label %{{.*}}, !llvm.loop ![[TWO_LATCHES:[0-9]+]]
// CHECK: br label %{{.*}}, !llvm.loop ![[TWO_LATCHES]]
// CHECK-NOT: !llvm.loop
// CHECK: ret void
void nests(int n, int a[n][n]) {
  [[clang::no_polly]] for (int i = 0; i < n; i++) {
#pragma clang loop unroll(disable)
    for (int j = 0; j < n; j++)
      a[i][j] = 0;
  }
  __attribute__((no_polly)) while (n--) {
    if (a[0][n])
      continue;
    a[0][n] = 1;
  }
  for (int i = 0; i < 9; i++)
    a[1][i] = 0;
}

#if !__has_attribute(no_polly) || !__has_c_attribute(clang::no_polly)
#error "the attribute must be detectable"
#endif

// CHECK: attributes #[[OFF]] = {{.*}}"polly"="false"
// CHECK: attributes #[[ON]] =
// CHECK-NOT: "polly"
// CHECK-DAG: ![[MARK:[0-9]+]] = !{!"llvm.loop.polly.disable"}
// CHECK-DAG: ![[UNROLL:[0-9]+]] = !{!"llvm.loop.unroll.disable"}
// CHECK-DAG: ![[INNER]] = distinct !{![[INNER]], ![[UNROLL]], ![[MARK]]}
// CHECK-DAG: ![[OUTER]] = distinct !{![[OUTER]], ![[MARK]]}
