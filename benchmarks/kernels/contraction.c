// Two tensors contracted over two indices.
//
// sizes: n r
// writes: f64[n][r][n]
// reads: f64[n][r][r][r] f64[r][n][r]
// small: 4 3
// cache: 24 11
// large: 120 31

void kernel(int n, int r, double out[n][r][n], const double s[n][r][r][r],
            const double t[r][n][r]) {
  for (int a = 0; a < n; a++)
    for (int b = 0; b < r; b++)
      for (int c = 0; c < n; c++)
        for (int k = 0; k < r; k++)
          for (int l = 0; l < r; l++)
            out[a][b][c] += s[a][k][b][l] * t[l][c][k];
}
