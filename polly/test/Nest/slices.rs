// Safe Rust: the same bits, and a panic at the same iteration.
// REQUIRES: rust
// RUN: rustc --edition 2021 -O -C codegen-units=1 -C debuginfo=line-tables-only -C remark=polly %s -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: rustc --edition 2021 -O -C llvm-args=-polly=false %s -o %t.off
// RUN: %t > %t.out && %t.off | diff %t.out - && FileCheck %s < %t.out

use std::hint::black_box;

#[inline(never)]
fn indexed(n: usize, c: &mut [f64], a: &[f64], b: &[f64]) {
    // References do not overlap, so that is not tested.
    // REMARK-DAG: slices.rs:[[#@LINE+1]]:{{.*}} blocked {{.*}} large enough, no check in it would fail
    for i in 0..n {
        for j in 0..n {
            for k in 0..=i {
                c[i * n + j] += a[i * n + k] * b[k * n + j];
            }
        }
    }
}

#[inline(never)]
fn chained(n: usize, c: &mut [f64], l: &[f64], b: &[f64]) {
    // REMARK-DAG: slices.rs:[[#@LINE+1]]:{{.*}} blocked
    for (i, (out, row)) in c.chunks_exact_mut(n).zip(l.chunks(n)).enumerate() {
        for (x, from) in row.iter().zip(b.chunks_exact(n)).take(i + 1) {
            out.iter_mut().zip(from).for_each(|(o, y)| *o += x * y);
        }
    }
}

#[inline(never)]
fn nested(c: &mut [Vec<f64>], a: &[Vec<f64>]) {
    // REMARK-DAG: slices.rs:[[#@LINE+1]]:{{.*}} blocked
    for i in 0..a.len() {
        for j in 0..a.len() {
            c[i][j] = (0..a.len()).map(|k| a[i][k] * a[k][j]).sum();
        }
    }
}

fn digest(values: &[f64]) -> u64 {
    values.iter().fold(0, |h, x| h.rotate_left(7) ^ x.to_bits())
}

fn main() {
    std::panic::set_hook(Box::new(|why| println!("{}", why.payload_as_str().unwrap())));
    let n = black_box(150);
    let a: Vec<f64> = (0..n * n).map(|i| 1.0 / (1 + i % 97) as f64).collect();
    let (ones, twos) = (vec![1.0; n * n], vec![2.0; n * n]);

    // CHECK: 2 300
    let mut c = vec![0.0; n * n];
    chained(n, black_box(&mut c), black_box(&ones), black_box(&twos));
    println!("{} {}", c[n - 1], c[n * n - 1]);
    indexed(n, black_box(&mut c), black_box(&a), black_box(&a));
    println!("{:x}", digest(&c));

    // CHECK: index out of bounds: the len is 22499 but the index is 22499
    // CHECK-NEXT: 300 298
    let mut c = vec![0.0; n * n];
    let short = || indexed(n, &mut c, &ones, &twos[1..]);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(short)).is_err());
    println!("{} {}", c[n * n - 2], c[n * n - 1]);

    // A row that is longer than the others is no fault.
    let mut rows: Vec<Vec<f64>> = a.chunks(n).map(<[f64]>::to_vec).collect();
    for _ in 0..2 {
        let mut out = rows.clone();
        nested(black_box(&mut out), black_box(&rows));
        println!("{:x}", digest(&out.concat()));
        rows[70].push(5.0);
    }
}
