// Vectors of vectors.
//
// twin: product_f32

pub fn kernel(c: &mut Vec<Vec<f32>>, a: &Vec<Vec<f32>>, b: &Vec<Vec<f32>>) {
    for i in 0..c.len() {
        for j in 0..c[i].len() {
            let mut sum = 0.0;
            for k in 0..b.len() {
                sum += a[i][k] * b[k][j];
            }
            c[i][j] = sum;
        }
    }
}
