const N: usize = 500;
type Matrix = [[i32; N]; N];

/// `-C remark=polly` says how this nest is reordered.
#[inline(never)]
fn multiply(c: &mut Matrix, a: &Matrix, b: &Matrix) {
    for i in 0..N {
        for j in 0..N {
            for k in 0..N {
                c[i][j] += a[i][k] * b[k][j];
            }
        }
    }
}

fn matrix(element: fn(usize) -> i32) -> Box<Matrix> {
    let row = |i| std::array::from_fn(|j| element(i * N + j));
    let rows: Vec<[i32; N]> = (0..N).map(row).collect();
    rows.try_into().expect("there are N rows")
}

fn main() {
    let (a, mut c) = (matrix(|n| (n % 7) as i32), matrix(|_| 0));
    multiply(&mut c, &a, &a);
    let sum: i64 = c.iter().flatten().map(|&x| i64::from(x)).sum();
    println!("the sum of the product is {sum}");
}
