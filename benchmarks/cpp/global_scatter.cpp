// Bases and bounds held in globals.
//
// twin: scatter_matrix

int samples, features;
double *covariance;
const double *table, *mean;

__attribute__((noinline)) void analyse() {
  for (int a = 0; a < features; a++)
    for (int b = 0; b <= a; b++) {
      double sum = 0;
      for (int i = 0; i < samples; i++)
        sum += (table[i * features + a] - mean[a]) *
               (table[i * features + b] - mean[b]);
      covariance[a * features + b] = sum / (samples - 1);
      covariance[b * features + a] = sum / (samples - 1);
    }
}

void kernel(int n, int m, double *out, const double *in, const double *means) {
  samples = n;
  features = m;
  covariance = out;
  table = in;
  mean = means;
  analyse();
}
