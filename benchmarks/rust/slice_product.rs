// Flat slices, every access bounds-checked.
//
// twin: product_f64

pub fn kernel(n: usize, m: usize, p: usize, c: &mut [f64], a: &[f64], b: &[f64]) {
    for i in 0..n {
        for j in 0..m {
            for k in 0..p {
                c[i * m + j] += a[i * p + k] * b[k * m + j];
            }
        }
    }
}
