// Enumerated chunks and an iterator's sum.
//
// twin: distances

pub fn kernel(_n: usize, m: usize, d: usize, out: &mut [f32], points: &[f32], centres: &[f32]) {
    for (i, point) in points.chunks(d).enumerate() {
        for (j, centre) in centres.chunks(d).enumerate() {
            out[i * m + j] = point
                .iter()
                .zip(centre)
                .map(|(x, y)| (x - y) * (x - y))
                .sum();
        }
    }
}
