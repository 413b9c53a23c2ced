// Built with overflow checks on its index arithmetic.
//
// twin: min_plus
// flags: -Coverflow-checks

pub fn kernel(n: usize, c: &mut [i32], a: &[i32], b: &[i32]) {
    for i in 0..n {
        for j in 0..n {
            let mut best = c[i * n + j];
            for k in 0..n {
                best = best.min(a[i * n + k].wrapping_add(b[k * n + j]));
            }
            c[i * n + j] = best;
        }
    }
}
