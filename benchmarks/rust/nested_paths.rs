// A conditional update of a vector of vectors.
//
// twin: shortest_paths

pub fn kernel(d: &mut Vec<Vec<i32>>) {
    let n = d.len();
    for via in 0..n {
        for from in 0..n {
            for to in 0..n {
                if d[from][via] + d[via][to] < d[from][to] {
                    d[from][to] = d[from][via] + d[via][to];
                }
            }
        }
    }
}
