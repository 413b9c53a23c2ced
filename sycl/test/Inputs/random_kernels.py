"""Print a SYCL program of random, race-free kernels that prints their results."""

import argparse
import random

PROLOGUE = """\
#include <sycl/sycl.hpp>
using namespace sycl;
using word = unsigned;
constexpr word total = 210;

[[gnu::noinline]] word rotate(const nd_item<2> &it, word *ring, word value) {
  const word me = it.get_local_linear_id();
  ring[me] = value;
  it.barrier();
  value = ring[(me + 1) % it.get_local_range().size()];
  it.barrier();
  return value;
}

template <class Submit> void run(queue &q, Submit submit) {
  word *in = malloc_shared<word>(1024, q), *out = in + 512;
  for (word i = 0; i < 1024; ++i)
    in[i] = i * 2654435761u >> 7;
  q.submit([&](handler &h) { submit(h, in, out); }).wait_and_throw();
  word hash = 0;
  for (word i = 0; i < total; ++i)
    hash = hash * 31 + out[i];
  std::cout << hash << '\\n';
  free(in, q);
}

int main() {
  queue q;
"""


class Kernel:
    """u0 and u1 are the same throughout a group; v0 to v2 need not be."""

    def __init__(self, rng, grouped):
        self.rng, self.grouped = rng, grouped

    def value(self, uniform, counters, depth=2):
        rng = self.rng
        if depth and rng.random() < 0.7:
            a, b = (self.value(uniform, counters, depth - 1) for _ in range(2))
            forms = [f"({a} {op} {b})" for op in "+-*^"]
            return rng.choice([*forms, f"({a} >> 3)", f"({a} & 4 ? {a} : {b})"])
        step = rng.choice(counters or ["0"])
        leaves = ["u0", "u1", f"{rng.randrange(99)}u", f"in[size_t({step}) + 9]"]
        if not uniform:
            leaves += ["v0", "v1", "v2", "word(me)", f"in[me + {step}]"] * 2
            leaves += ["own[v1 % 3]"] * (rng.random() < 0.2)
        return rng.choice(leaves)

    def statement(self, together, counters, depth, can_leave):
        """`together` says that the whole group gets here, or none of it."""
        rng = self.rng
        uniform = together and rng.random() < 0.65
        value = self.value(uniform, counters)
        mine, other = f"v{rng.randrange(3)}", self.value(False, counters)
        kind = rng.choice(["if", "for", "set"] * (depth > 0) + ["set", "rare"])
        if kind == "if":
            # A jump that only some work-items take would part them for good.
            leave = can_leave and (uniform or not together)
            arms = [self.block(uniform, counters, depth, leave) for _ in range(2)]
            tail = rng.choice(["", f" else {arms[1]}"])
            return f"if ({value} & 2) {arms[0]}{tail}"
        if kind == "for":
            i = f"i{depth}"
            body = self.block(
                uniform, [*counters, i] if uniform else counters, depth, True
            )
            return f"for (size_t {i} = 0, n = {value} % 5; {i} < n; ++{i}) {body}"
        if kind == "rare":
            choices = [f"own[{other} % 3] += {mine};", f"out[me] += {other};"]
            if can_leave:
                choices += [
                    f"if ({self.value(together, counters)} & 1) {jump};"
                    for jump in ("break", "continue")
                ]
            if self.grouped and together:
                choices += [
                    f"{mine} += rotate(it, &ring[0], {other});",
                    f"ring[lid] = {other}; it.barrier(); u1 += ring[1]; "
                    f"{mine} ^= ring[lid / 2]; it.barrier();",
                    f"{mine} = reduce_over_group(it.get_group(), {other}, plus<>());",
                ] * 2
            return rng.choice(choices)
        if uniform and rng.random() < 0.4:
            return f"u{rng.randrange(2)} += {value};"
        return f"{mine} += {other};"

    def block(self, together, counters, depth, can_leave):
        lines = [
            self.statement(together, counters, depth - 1, can_leave)
            for _ in range(self.rng.randint(1, 3))
        ]
        return "{\n" + "\n".join(lines) + "\n}"

    def text(self):
        if self.grouped:
            local = self.rng.choice(["{1, 35}", "{3, 7}", "{2, 5}"])
            head = f"""local_accessor<word> ring(35, h);
                h.parallel_for(nd_range<2>({{6, 35}}, {local}), [=](nd_item<2> it) {{
                const size_t me = it.get_global_linear_id();
                const size_t lid = it.get_local_linear_id();
                word u0 = in[it.get_group_linear_id()];"""
        else:
            head = """h.parallel_for(range<2>(2, 105), [=](item<2> it) {
                const size_t me = it.get_linear_id();
                word u0 = in[it[0]];"""
        body = self.block(True, [], 4, False) + self.block(True, [], 3, False)
        return f"""run(q, [](handler &h, const word *in, word *out) {{ {head}
            word u1 = in[300], v0 = in[me], v1 = me, v2 = 5, own[3] = {{1, 2, 3}};
            {body}
            out[me] += u0 + 3 * u1 + 5 * v0 + 7 * v1 + 11 * v2 + own[1];
            }}); }});"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=24)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    print(PROLOGUE)
    for i in range(options.count):
        print(Kernel(rng, grouped=i % 4 != 0).text())
    print("}")


if __name__ == "__main__":
    main()
