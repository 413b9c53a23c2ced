// Data that was only kept on the device does not satisfy `present`.
// RUN: %offload-cc %s -o %t && not --crash %t 2>&1 | FileCheck %s
// CHECK: device mapping required by 'present' map type modifier does not exist

int a[100];

int main(void) {
#pragma omp target map(a)
  ++a[0];
#pragma omp target map(present, tofrom : a)
  ++a[0];
}
