// Column statistics by mapped ranges over a Vec.
//
// twin: column_moments

pub fn kernel(n: usize, m: usize, mean: &mut Vec<f64>, deviation: &mut Vec<f64>, table: &Vec<f64>) {
    for j in 0..m {
        mean[j] = (0..n).map(|i| table[i * m + j]).sum::<f64>() / n as f64;
        let squares: f64 = (0..n).map(|i| (table[i * m + j] - mean[j]).powi(2)).sum();
        deviation[j] = (squares / n as f64).sqrt();
    }
}
