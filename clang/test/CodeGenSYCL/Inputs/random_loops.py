"""Compare random loop sequences, fused by the device pipeline, with the host's.

The device IR is retargeted to the host, so that both run in one program.
"""

import argparse
import random
import re
import subprocess
from pathlib import Path

MAIN = """
#include <stdio.h>
#include <string.h>
typedef void Function(unsigned *, unsigned *, unsigned *, int);
static int differs(const char *name, Function *plain, Function *fused) {
  const int offsets[][2] = {{600, 1200}, {0, 0}, {1, 600}, {600, -1}, {5, 9}};
  for (auto [b, c] : offsets)
    for (int n : {-1, 0, 1, 2, 7}) {
      unsigned x[2400], y[2400];
      for (unsigned i = 0; i < 2400; ++i) x[i] = y[i] = i * 2654435761u;
      plain(x + 300, x + 300 + b, x + 300 + c, n);
      fused(y + 300, y + 300 + b, y + 300 + c, n);
      if (memcmp(x, y, sizeof x)) return printf("%s differs at n = %d\\n", name, n);
    }
  return 0;
}
"""


def header(rng, index, shape):
    if rng.random() < 0.1:
        shape = rng.randrange(4)
    return [
        (f"for (int {index} = 0; {index} < n; ++{index}) {{", "}"),
        (f"for (int {index} = 7; {index} >= 0; --{index}) {{", "}"),
        (f"for (long {index} = 0; {index} < 8; ++{index}) {{", "}"),
        (f"{{ int {index} = 0; do {{", f"}} while (++{index} < 6); }}"),
    ][shape]


def access(rng, arrays, form):
    return f"{rng.choice(arrays)}[{form} + {rng.choice([0] * 6 + [-1, 1, 8])}]"


def statement(rng, arrays, form):
    target = rng.choice([access(rng, arrays, form)] * 7 + ["s", "t", f"{arrays[0]}[3]"])
    source = rng.choice([access(rng, arrays, form)] * 6 + ["s", "t", "1"])
    guard = rng.choice([""] * 5 + [f"if ({access(rng, arrays, form)} & 4) "])
    return f"{guard}{target} = {target} * 3 + {source};"


def function(rng, number):
    arrays = rng.choice(["a", "ab", "abc", ["a", "local"]])
    outer, inner = rng.randrange(4), rng.randrange(4)
    nested = rng.random() < 0.4
    form = rng.choice(
        ["i * 8 + j", "i * n + j", "j"] if nested else ["i", "2 * i", "-i"]
    )
    form = f"16 + {form}"
    body = []
    for _ in range(rng.randint(2, 4)):
        opening, closing = header(rng, "i", outer)
        body.append(opening)
        for _ in range(rng.randint(1, 2)):
            work = statement(rng, arrays, form)
            body.append(work.join(header(rng, "j", inner)) if nested else work)
        body.append(closing)
        if rng.random() < 0.25:
            body.append(statement(rng, arrays, "20"))
    return (
        f"FUSE({rng.randint(1, 2)}) void NAME({number})"
        "(unsigned *a, unsigned *b, unsigned *c, int n) {\n"
        "unsigned s = 1, t = 2, local[128] = {};\n"
        + "\n".join(body)
        + "\nc[200] = s; c[201] = t; c[202] = local[18] + local[17 + n];\n}\n"
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, required=True)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    args.folder.mkdir(exist_ok=True)
    rng = random.Random(args.seed)
    numbers = range(args.count)
    functions = "".join(function(rng, number) for number in numbers)

    def run(*command):
        result = subprocess.run(
            command, cwd=args.folder, capture_output=True, text=True, check=False
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result

    (args.folder / "device.cpp").write_text(
        '#define FUSE(n) extern "C" [[clang::sycl_external, intel::loop_fuse(n)]]\n'
        "#define NAME(n) fused##n\n" + functions
    )
    device = run(
        *("clang++", "-fsycl", "-fsycl-device-only", "-S", "-Rpass=sycl-loop-fusion"),
        *("-fverify-intermediate-code", "device.cpp", "-o", "-"),
    )
    fusions = device.stderr.count("loop fused")
    print(fusions, "fusions")
    assert fusions >= args.count // 2
    (args.folder / "device.ll").write_text(
        re.sub(r"spir_func|^target .*", "", device.stdout, flags=re.MULTILINE)
    )
    (args.folder / "host.cpp").write_text(
        "#include <initializer_list>\n#define FUSE(n)\n#define NAME(n) plain##n\n"
        + functions
        + MAIN
        + "".join(f'extern "C" Function fused{n};\n' for n in numbers)
        + "int main() { return 0 "
        + "".join(f'|| differs("fused{n}", plain{n}, fused{n})' for n in numbers)
        + "; }\n"
    )
    run("clang++", "-w", "host.cpp", "device.ll", "-o", "compare")
    run("./compare")


main()
