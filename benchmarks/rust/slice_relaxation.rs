// An in-place stencil over a slice.
//
// twin: relaxation

pub fn kernel(steps: usize, n: usize, u: &mut [f64], source: &[f64]) {
    for _ in 0..steps {
        for i in 1..n - 1 {
            for j in 1..n - 1 {
                u[i * n + j] = 0.25
                    * (u[(i - 1) * n + j]
                        + u[i * n + j - 1]
                        + u[i * n + j + 1]
                        + u[(i + 1) * n + j]
                        - source[i * n + j]);
            }
        }
    }
}
