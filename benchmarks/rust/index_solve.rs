// A struct with Index, walked down its columns.
//
// twin: forward_solve

use crate::matrix::Matrix;

pub fn kernel(x: &mut Matrix<f64>, l: &Matrix<f64>, b: &Matrix<f64>) {
    for r in 0..b.columns {
        for i in 0..b.rows {
            let mut sum = b[(i, r)];
            for k in 0..i {
                sum -= l[(i, k)] * x[(k, r)];
            }
            x[(i, r)] = sum / l[(i, i)];
        }
    }
}
