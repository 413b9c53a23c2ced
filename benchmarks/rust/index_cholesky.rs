// A struct with Index, and an inclusive range.
//
// twin: cholesky

use crate::matrix::Matrix;

pub fn kernel(l: &mut Matrix<f64>, a: &Matrix<f64>) {
    for i in 0..a.rows {
        for j in 0..=i {
            let mut sum = a[(i, j)];
            for k in 0..j {
                sum -= l[(i, k)] * l[(j, k)];
            }
            l[(i, j)] = if i == j { sum.sqrt() } else { sum / l[(j, j)] };
        }
    }
}
