// Coordinates in u32, as image crates keep them.
//
// twin: convolution

pub fn kernel(h: u32, w: u32, r: u32, out: &mut [f32], image: &[f32], mask: &[f32]) {
    let stride = w + r - 1;
    for y in 0..h {
        for x in 0..w {
            let mut sum = 0.0;
            for dy in 0..r {
                for dx in 0..r {
                    sum +=
                        image[((y + dy) * stride + x + dx) as usize] * mask[(dy * r + dx) as usize];
                }
            }
            out[(y * w + x) as usize] = sum;
        }
    }
}
