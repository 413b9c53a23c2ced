type Matrix = [[i32; 256]; 256];

#[no_mangle]
pub fn product(c: &mut Matrix, a: &Matrix, b: &Matrix) {
    for i in 0..256 {
        for j in 0..256 {
            for k in 0..256 {
                c[i][j] += a[i][k] * b[k][j];
            }
        }
    }
}
