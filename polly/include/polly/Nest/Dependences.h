//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Which orders keep a nest's results.
//
//===----------------------------------------------------------------------===//

#ifndef POLLY_NEST_DEPENDENCES_H
#define POLLY_NEST_DEPENDENCES_H

#include "polly/Nest/Plan.h"

namespace polly::nest {

/// Pairs of instances that touch the same element, one of them to write it, and
/// so must keep their order.
struct Dependence {
  const Statement *Source, *Sink;
  const Access *SourceAccess, *SinkAccess;
  bool SourceWrites, SinkWrites;
  /// The number of outer loops in which both are in the same iteration.
  unsigned Level;
  /// Over the source's counters and the sink's, primed.
  System Pairs;
};

class Dependences {
public:
  explicit Dependences(Nest &N) : N(N) {}

  /// Those from \p Source to \p Sink in one iteration of \p Depth outer loops.
  llvm::SmallVector<const Dependence *, 8>
  between(const Statement *Source, const Statement *Sink, unsigned Depth);
  llvm::SmallVector<const Dependence *, 8> among(const Statements &Body,
                                                 unsigned Depth);

  /// Whether the sink's coordinate is never less than the source's.
  bool isForward(const Dependence &D, const Polynomial &AtSource,
                 const Polynomial &AtSink);
  /// Whether the Tile \p T, within \p Depth loops, keeps every dependence.
  bool canTile(const Plan &T, unsigned Depth);
  /// Whether the loops of \p P, within the loops \p Placed, keep every
  /// dependence. Tiles are not checked.
  bool isLegal(const Plan &P, CounterSet Placed);
  /// Whether what \p Writer writes in one iteration of \p X, \p Reader can read
  /// through \p Read in the next.
  bool feedsNextIteration(const Statement &Writer, const Statement &Reader,
                          const Access &Read, Symbol X);

  /// The finest split of the loop at \p Depth around \p Body into loops that
  /// can run one after another.
  std::vector<Statements> components(const Statements &Body, unsigned Depth);

private:
  bool keeps(const Plan &P, const Dependence &D, System Pairs, Symbol Row);

  Nest &N;
  std::map<std::pair<const Statement *, const Statement *>,
           std::deque<Dependence>>
      Known;
};

/// Whether all iterations of the loop \p X around \p Body do the same, so that
/// they can advance in lock step. Only the loops \p Placed are outside it.
bool isUniform(Nest &N, const Statements &Body, Symbol X, CounterSet Placed);

} // namespace polly::nest

#endif // POLLY_NEST_DEPENDENCES_H
