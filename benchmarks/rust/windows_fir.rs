// Sliding windows.
//
// twin: fir_f64

pub fn kernel(out: &mut [f64], signal: &[f64], weight: &[f64]) {
    for (sample, window) in out.iter_mut().zip(signal.windows(weight.len())) {
        *sample = window.iter().zip(weight).map(|(x, w)| x * w).sum();
    }
}
