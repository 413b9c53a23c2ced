// A triangle through an inclusive range, over sub-slices.
//
// twin: gram_matrix

pub fn kernel(n: usize, p: usize, gram: &mut [f64], a: &[f64]) {
    for i in 0..n {
        let row = &a[i * p..(i + 1) * p];
        for j in 0..=i {
            let other = &a[j * p..][..p];
            gram[i * n + j] = row.iter().zip(other).fold(0.0, |sum, (x, y)| sum + x * y);
        }
    }
}
