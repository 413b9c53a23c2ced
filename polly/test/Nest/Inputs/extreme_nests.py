"""Print C functions, one on a line, whose nests are extreme in one way each."""

NEST = "for (long i = 0; i < n; i++) for (long k = 0; k < n; k++)"


def function(name, count, body):
    parameters = "".join(f", long p{i}" for i in range(count))
    print(f"void {name}(long n, double *a, double *b{parameters}) {{ {NEST} {body} }}")


print("static long least(long x, long y) { return x < y ? x : y; }")
clamps = " + ".join(f"least(i + k, p{i}) * n" for i in range(16))
function("clamps", 16, f"a[i] += b[{clamps}];")
total = "(" + " + ".join(f"p{i}" for i in range(40)) + ")"
function("terms", 40, f"a[({total} + k) * {total} * ({total} + i)] += b[k];")
stores = " ".join(f"a[(k * n + i) * 300 + {i}] = b[k] + {i};" for i in range(290))
function("stores", 0, f"{{ {stores} }}")
tangle = "if (b[k] > 0) goto y; x: a[i] += 1; y: a[k] *= 2; if (a[0] < b[i]) goto x;"
function("tangle", 0, f"{{ {tangle} }}")
