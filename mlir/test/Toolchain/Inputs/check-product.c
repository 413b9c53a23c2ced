// Fails unless MLIR's product gives exactly the sums of the plain loops.

enum { Rows = 203, Inner = 190, Columns = 211 };

struct MemRef {
  void *allocated, *aligned;
  long offset, sizes[2], strides[2];
};

void product(struct MemRef *a, struct MemRef *b,
             struct MemRef *c) __asm__("_mlir_ciface_product");

static double a[Rows][Inner], b[Inner][Columns], c[Rows][Columns];

__attribute__((optnone)) int main(void) {
  for (int k = 0; k < Inner; ++k) {
    for (int i = 0; i < Rows; ++i)
      a[i][k] = 1.0 / (i + k + 1);
    for (int j = 0; j < Columns; ++j)
      b[k][j] = (k - j) / 7.0;
  }
  product(&(struct MemRef){a, a, 0, {Rows, Inner}, {Inner, 1}},
          &(struct MemRef){b, b, 0, {Inner, Columns}, {Columns, 1}},
          &(struct MemRef){c, c, 0, {Rows, Columns}, {Columns, 1}});
  for (int i = 0; i < Rows; ++i)
    for (int j = 0; j < Columns; ++j) {
      double sum = 0;
      for (int k = 0; k < Inner; ++k)
        sum += a[i][k] * b[k][j];
      if (sum != c[i][j])
        return 1;
    }
  return 0;
}
