// clang-format off
// RUN: %clangxx -### -fsycl %s 2>&1 | FileCheck %s --check-prefixes=CHECK,GENERIC
// RUN: %clangxx -### -fsycl -fsycl-targets=spir64 %s 2>&1 | FileCheck %s --check-prefixes=CHECK,GENERIC
// RUN: %clangxx -### -fsycl -fintelfpga %s 2>&1 | FileCheck %s --check-prefixes=CHECK,FPGA
// RUN: %clangxx -### -fsycl -fsycl-targets=spir64_fpga-unknown-unknown %s 2>&1 | FileCheck %s --check-prefixes=CHECK,FPGA
// RUN: %clangxx -### -Werror -fintelfpga -fsycl-targets=spir64_fpga -Xsv -Xs -clock=1 -Xsemulator -reuse-exe=a %s 2>&1 | FileCheck %s --check-prefixes=CHECK,FPGA
// GENERIC: "-cc1" "-triple" "spirv64-unknown-unknown"
// FPGA: "-cc1" "-triple" "spirv64-altera-unknown"
// CHECK-SAME: "-internal-isystem" "[[ROOT:[^"]*]]/include" "-cuid=[[ID:[0-9a-f]+]]"
// FPGA-SAME: "-D__SYCL_TARGET_FPGA__"
// CHECK: "-O2" "-fsycl-is-host" {{.*}} "[[ROOT]]/include" "-cuid=[[ID]]"
// CHECK: clang-linker-wrapper{{.*}} "-L[[ROOT]]/lib" "-lsycl" "-rpath" "[[ROOT]]/lib"

// RUN: env PATH= %toolchain/bin/clang -### --target=spirv64 --sycl-link %s 2>&1 | FileCheck %s --check-prefix=LINKER
// LINKER: "{{.*}}/bin/clang-sycl-linker"

// RUN: %clangxx -### -fsycl -O0 -nostdlib %s 2>&1 | not grep -E '"-O2"|-lsycl'

// RUN: %clangxx -### -fintelfpga -fsycl-device-only %s -o x.spv 2>&1 | FileCheck %s --check-prefix=MODULE
// MODULE: "-emit-obj" {{.*}} "-o" "x.spv"

// RUN: not %clangxx -### -fintelfpga -Xshardware %s 2>&1 | FileCheck %s --check-prefix=VENDOR
// RUN: not %clangxx -### -fintelfpga -Xs "-v -simulation" %s 2>&1 | FileCheck %s --check-prefix=VENDOR
// RUN: not %clangxx -### -fintelfpga -fsycl-link=early %s 2>&1 | FileCheck %s --check-prefix=VENDOR
// VENDOR: error: '-{{.*}}' needs the FPGA vendor's back end{{.*}}-fsycl-device-only -o FILE.spv

// RUN: not %clangxx -### -fsycl -fsycl-targets=nvptx64 %s 2>&1 | FileCheck %s --check-prefix=TARGET
// TARGET: error: unsupported SYCL target 'nvptx64'
// RUN: not %clangxx -### -Xshardware %s 2>&1 | FileCheck %s --check-prefix=ALONE
// ALONE: error: invalid argument '-Xshardware' only allowed with '-fsycl'
