// Times several builds of one kernel in turn, on the same arrays, and compares
// what they compute. Reads lines from standard input:
//
//   clock wall|cpu
//   budget SECONDS                         time to spend on each library
//   size N                                 the kernel's next size
//   array TYPE FILL WRITTEN ROWS ELEMENTS  the kernel's next array
//   library PATH                           the first one is the reference
//   placement PATH                         the last library at another address
//
// Prints "start" before each library's first call, so that a crash can be laid
// at its door, and at the end "result SECONDS IDENTICAL ERROR" for each.

#include "call.h"
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <ctime>
#include <dlfcn.h>
#include <iomanip>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace {

/// A sample is at least this long, so that reading the clock does not show.
constexpr double ShortestSample = 200e-6;

clockid_t clockId = CLOCK_MONOTONIC;
double lastTick, betweenTicks;

double now() {
  timespec time;
  clock_gettime(clockId, &time);
  return static_cast<double>(time.tv_sec) +
         1e-9 * static_cast<double>(time.tv_nsec);
}

void tick() {
  const double time = now();
  betweenTicks = time - lastTick;
  lastTick = time;
}

uint64_t nextRandom() {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return state ^ (state >> 32);
}

template <typename Action>
void withType(const std::string &type, Action action) {
  if (type == "f64")
    return action(double{});
  if (type == "f32")
    return action(float{});
  // The sign of an integer matters to neither filling nor comparing.
  switch (std::stoi(type.substr(1))) {
  case 8:
    return action(uint8_t{});
  case 16:
    return action(uint16_t{});
  case 32:
    return action(uint32_t{});
  default:
    return action(uint64_t{});
  }
}

/// FILL is "any", "dominant" (symmetric, with a diagonal heavy enough that it
/// factorises without pivoting) or an integer's exclusive upper bound.
template <typename T>
void fill(T *cells, size_t rows, size_t count, const std::string &how) {
  if constexpr (std::is_integral_v<T>) {
    const uint64_t bound = how == "any" ? 0 : std::stoull(how);
    for (size_t i = 0; i < count; i++)
      cells[i] = bound ? (nextRandom() >> 32) * bound >> 32 : nextRandom();
  } else {
    for (size_t i = 0; i < count; i++)
      cells[i] =
          static_cast<T>(static_cast<int64_t>(nextRandom())) * T(0x1p-63);
    if (how != "dominant")
      return;
    for (size_t i = 0; i < rows; i++) {
      cells[i * rows + i] += static_cast<T>(rows + 1);
      for (size_t j = 0; j < i; j++)
        cells[i * rows + j] = cells[j * rows + i];
    }
  }
}

/// The largest difference, relative to the largest expected value.
template <typename T>
double difference(const T *actual, const T *expected, size_t count) {
  if (std::is_integral_v<T>)
    return INFINITY;
  double gap = 0, scale = 0;
  for (size_t i = 0; i < count; i++) {
    if (!std::isfinite(actual[i]))
      return INFINITY;
    gap = std::max<double>(gap, std::fabs(actual[i] - expected[i]));
    scale = std::max<double>(scale, std::fabs(expected[i]));
  }
  return gap / scale;
}

struct Buffer {
  std::string type;
  std::vector<char> bytes;
  /// Both are empty unless the kernel writes to the array.
  std::vector<char> initial, expected;
};

/// A library's code at one address.
struct Placement {
  decltype(run) *entry;
  double spent = 0;
  size_t repeats = 1;
  std::vector<double> samples = {};

  /// The mean of the middle half of the samples, or the best of a few. On a
  /// shared processor the best of many would measure the luck of one moment.
  double seconds() const {
    std::vector<double> sorted = samples;
    std::sort(sorted.begin(), sorted.end());
    const size_t cut = sorted.size() / 4;
    if (cut == 0)
      return sorted[0];
    double sum = 0;
    for (size_t i = cut; i < sorted.size() - cut; i++)
      sum += sorted[i];
    return sum / static_cast<double>(sorted.size() - 2 * cut);
  }
};

struct Library {
  std::vector<Placement> placements;
  bool identical = true;
  double error = 0;

  /// The geometric mean over its placements.
  double seconds() const {
    double sum = 0;
    for (const Placement &placement : placements)
      sum += std::log(placement.seconds());
    return std::exp(sum / static_cast<double>(placements.size()));
  }
};

class Experiment {
public:
  void read(std::istream &in) {
    for (std::string word; in >> word;) {
      if (word == "clock") {
        in >> word;
        clockId = word == "cpu" ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
      } else if (word == "budget") {
        in >> budget;
      } else if (word == "size") {
        in >> sizes.emplace_back();
      } else if (word == "array") {
        readArray(in);
      } else if (word == "library" || word == "placement") {
        if (word == "library" || libraries.empty())
          libraries.emplace_back();
        std::getline(in >> std::ws, word);
        load(word);
      } else {
        throw std::runtime_error("unknown line: " + word);
      }
    }
  }

  void measure() {
    for (Library &library : libraries) {
      std::cout << "start\n" << std::flush;
      sample(library.placements[0]);
      compare(library);
    }
#ifdef __SSE__
    // A kernel repeated on its own output may sink into denormals, which are
    // slow.
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
    const bool isSlow = libraries[0].placements[0].spent >= budget;
    std::vector<Placement *> all;
    for (Library &library : libraries) {
      if (isSlow)
        library.placements.resize(1);
      for (Placement &placement : library.placements)
        all.push_back(&placement);
    }
    // Whoever has had the least time goes next, so noise falls on all alike.
    for (;;) {
      Placement *next =
          *std::min_element(all.begin(), all.end(), [](auto *a, auto *b) {
            return a->spent < b->spent;
          });
      if (next->spent >= budget)
        break;
      sample(*next);
    }
    for (const Library &library : libraries)
      std::cout << "result " << std::setprecision(9) << library.seconds() << ' '
                << library.identical << ' ' << library.error << '\n';
  }

private:
  void readArray(std::istream &in) {
    Buffer &buffer = buffers.emplace_back();
    std::string how;
    bool written = false;
    size_t rows = 0, count = 0;
    in >> buffer.type >> how >> written >> rows >> count;
    withType(buffer.type, [&](auto zero) {
      buffer.bytes.resize(count * sizeof zero);
      fill(reinterpret_cast<decltype(zero) *>(buffer.bytes.data()), rows, count,
           how);
    });
    if (written)
      buffer.initial = buffer.bytes;
    arrays.push_back({buffer.bytes.data(), rows, buffer.bytes.size()});
  }

  void load(const std::string &path) {
    void *handle = dlopen(path.c_str(), RTLD_NOW);
    void *entry = handle ? dlsym(handle, "run") : nullptr;
    if (!entry)
      throw std::runtime_error(dlerror());
    libraries.back().placements.push_back(
        {reinterpret_cast<decltype(run) *>(entry)});
  }

  void sample(Placement &code) {
    for (Buffer &buffer : buffers)
      std::copy(buffer.initial.begin(), buffer.initial.end(),
                buffer.bytes.begin());
    const Call call{sizes.data(), arrays.data(), code.repeats, tick};
    code.entry(&call);
    code.spent += betweenTicks;
    if (betweenTicks < ShortestSample)
      code.repeats *= 2;
    code.samples.push_back(betweenTicks / static_cast<double>(call.repeats));
  }

  void compare(Library &library) {
    for (Buffer &buffer : buffers) {
      if (buffer.initial.empty())
        continue;
      if (buffer.expected.empty())
        buffer.expected = buffer.bytes;
      if (buffer.expected == buffer.bytes)
        continue;
      library.identical = false;
      withType(buffer.type, [&](auto zero) {
        using Cells = const decltype(zero) *;
        library.error =
            std::max(library.error,
                     difference(reinterpret_cast<Cells>(buffer.bytes.data()),
                                reinterpret_cast<Cells>(buffer.expected.data()),
                                buffer.bytes.size() / sizeof zero));
      });
    }
  }

  double budget = 0;
  std::vector<int> sizes;
  std::vector<Buffer> buffers;
  std::vector<Array> arrays;
  std::vector<Library> libraries;
};

} // namespace

int main() {
  try {
    Experiment experiment;
    experiment.read(std::cin);
    experiment.measure();
  } catch (const std::exception &error) {
    std::cerr << "timer: " << error.what() << '\n';
    return 1;
  }
}
