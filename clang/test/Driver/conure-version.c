// RUN: %clang --version | FileCheck %s
// CHECK: Conure clang version 22.1.8
