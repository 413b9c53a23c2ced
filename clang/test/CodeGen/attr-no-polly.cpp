// RUN: %clang_cc1 -triple x86_64-linux -emit-llvm %s -o - | FileCheck %s

template <int N> [[clang::no_polly]] void function(int *a) {
  [a] { a[N] = 0; }();
}

template <int N> void statement(int (&a)[N]) {
  [[clang::no_polly]] for (int &x : a)
    x = 0;
}

// CHECK: define {{.*}} @_Z8functionILi1EEvPi({{.*}}) #[[OFF:[0-9]+]]
template void function<1>(int *);
// CHECK: define {{.*}} @_ZZ8function{{.*}} #[[OFF]]

// CHECK: define {{.*}} @_Z9statement
// CHECK: !llvm.loop ![[LOOP:[0-9]+]]
template void statement(int (&)[8]);

// CHECK: attributes #[[OFF]] = {{.*}}"polly"="false"
// CHECK: ![[LOOP]] = distinct !{![[LOOP]], ![[MARK:[0-9]+]]}
// CHECK: ![[MARK]] = !{!"llvm.loop.polly.disable"}
