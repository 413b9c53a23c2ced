//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// All shortest paths in a graph that is kept in a vector of vectors.
//
//   clang++ -O3 -march=native -Rpass=polly shortest_paths.cpp && ./a.out
//
//===----------------------------------------------------------------------===//

#include <algorithm>
#include <iostream>
#include <vector>

using Graph = std::vector<std::vector<int>>;

/// Return the distances over paths of up to twice as many edges.
Graph extend(const Graph &distance) {
  const size_t n = distance.size();
  Graph next = distance;
  for (size_t i = 0; i < n; ++i)
    for (size_t j = 0; j < n; ++j)
      for (size_t k = 0; k < n; ++k)
        next[i][j] = std::min(next[i][j], distance[i][k] + distance[k][j]);
  return next;
}

int main() {
  constexpr int towns = 500, no_road = 1 << 20;
  Graph distance(towns, std::vector<int>(towns, no_road));
  for (int town = 0; town < towns; ++town) {
    distance[town][(town + 1) % towns] = 3;
    distance[town][(town + 7) % towns] = 10;
    distance[town][town] = 0;
  }
  for (int edges = 1; edges < towns; edges *= 2)
    distance = extend(distance);
  std::cout << "the way to the last town is " << distance[0].back() << '\n';
}
