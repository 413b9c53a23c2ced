// The last of the flags decides, and none is unused at a link.
// RUN: %clang -O3 -S -o /dev/null %s -mllvm -print-pipeline-passes -fno-polly | FileCheck %s --check-prefix=OFF
// RUN: %clang -O3 -S -o /dev/null %s -mllvm -print-pipeline-passes -fpolly=parallel -fno-polly | FileCheck %s --check-prefix=OFF
// RUN: %clang -O3 -S -o /dev/null %s -mllvm -print-pipeline-passes -fno-polly -fpolly | FileCheck %s --check-prefix=ON
// RUN: %clang -O3 -S -o /dev/null %s -mllvm -print-pipeline-passes -fno-polly -fpolly=budget=9 | FileCheck %s --check-prefix=ON
// RUN: %clang -c %s -o %t.o
// RUN: %clang -Werror %t.o -o %t -fpolly -fno-polly -fpolly=budget=9 -fpass-pipeline=none
// OFF-NOT: polly
// ON: polly-mark-disabled

// RUN: %clang -fpolly=help | FileCheck %s --check-prefix=HELP
// HELP: parallel
// HELP: l2-cache=SIZE
// HELP: tile-sizes

// Lists add up, and reach LTO on each function and on the link line.
// RUN: %clang -O2 -flto -S -o - %s -fpolly=parallel,threads=3 "-fpolly= l1-cache = 48KiB ," | FileCheck %s --check-prefix=ATTRIBUTE
// ATTRIBUTE: "polly-options"="parallel,threads=3, l1-cache = 48KiB ,"
// RUN: %clang -### -flto %t.o -fpolly=parallel 2>&1 | FileCheck %s --check-prefix=LINK
// LINK: "-plugin-opt=-polly-options=parallel" "-L[[LIB:[^"]*]]" "-lomp" "-rpath" "[[LIB]]"
// RUN: %clang -### %t.o -fpolly=parallel,parallel=false 2>&1 | FileCheck %s --check-prefix=SERIAL
// SERIAL-NOT: -lomp

// RUN: %clang -O3 -c %s -o %t.o -fpolly=tile-sizes=8,16,tiling=false,parallel

// RUN: not %clang -c %s -fpolly=paralel 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not %clang %t.o -fpolly=paralel 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not %clang_cc1 -emit-llvm-only %s -fpolly=paralel 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: unknown Polly option 'paralel'; did you mean 'parallel'?
// RUN: not %clang -c %s -fpolly=tilling 2>&1 | FileCheck %s --check-prefix=OTHER
// OTHER: error: unknown Polly option 'tilling'; did you mean 'tiling'?
// RUN: not %clang -c %s -fpolly=threads=0 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: not %clang -c %s -fpolly=threads=-2 2>&1 | FileCheck %s --check-prefix=COUNT
// RUN: not %clang -c %s -fpolly=threads=99999999999999999999 2>&1 | FileCheck %s --check-prefix=COUNT
// COUNT: error: invalid value '{{.*}}' for Polly option 'threads'; expected a number from 1 to 4096
// RUN: not %clang -c %s -fpolly=l2-cache=1X 2>&1 | FileCheck %s --check-prefix=SIZE
// RUN: not %clang -c %s -fpolly=l2-cache=4096M 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: error: invalid value '{{.*}}' for Polly option 'l2-cache'; expected a size from 1K to 2048M
// RUN: not %clang -c %s -fpolly=budget 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not %clang -c %s -fpolly=default-tile-size 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: Polly option '{{.*}}' needs a value
// RUN: not %clang -c %s -fpolly=tiling=maybe 2>&1 | FileCheck %s --check-prefix=SWITCH
// RUN: not %clang -c %s -fpolly=parallel=maybe 2>&1 | FileCheck %s --check-prefix=SWITCH
// SWITCH: error: invalid value 'maybe' for Polly option

int main(void) { return 0; }
