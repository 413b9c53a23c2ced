// Chunks and zips, with no index at all.
//
// twin: product_scaled

pub fn kernel(_n: usize, m: usize, p: usize, c: &mut [f64], a: &[f64], b: &[f64], scale: &[f64]) {
    let (keep, gain) = (scale[0], scale[1]);
    for (c_row, a_row) in c.chunks_exact_mut(m).zip(a.chunks_exact(p)) {
        c_row.iter_mut().for_each(|x| *x *= keep);
        for (weight, b_row) in a_row.iter().zip(b.chunks_exact(m)) {
            let factor = gain * weight;
            for (x, y) in c_row.iter_mut().zip(b_row) {
                *x += factor * y;
            }
        }
    }
}
