// Many 3x3 products.
//
// sizes: count
// writes: f64[count][3][3]
// reads: f64[count][3][3] f64[count][3][3]
// small: 1
// cache: 501
// large: 200000

void kernel(int count, double c[][3][3], const double a[][3][3],
            const double b[][3][3]) {
  for (int s = 0; s < count; s++)
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++) {
        double sum = 0;
        for (int k = 0; k < 3; k++)
          sum += a[s][i][k] * b[s][k][j];
        c[s][i][j] = sum;
      }
}
