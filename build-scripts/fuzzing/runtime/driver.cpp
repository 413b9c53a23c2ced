// Runs generated programs from two libraries on the same inputs, and compares
// memory, errno and the way in which they stopped.
//
//   driver OFF.so ON.so < CASES
//
//   program NUMBER
//   case SEED DATA                    unit, small, positive or special
//   size N
//   block TYPE PARTS CELLS front|back which guard page the block lies against
//   array BLOCK ORIGIN LENGTH ROWS [START LENGTH]...
//   run
//
// Prints "PROGRAM CASE off" and "PROGRAM CASE on" before the calls, so that the
// last line explains a crash, and then "PROGRAM CASE same|stopped|differs ...".

#include "inputs.h"
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <iostream>
#include <iterator>
#include <limits>
#include <pthread.h>
#include <stdexcept>
#include <string>
#include <sys/mman.h>
#include <sys/time.h>
#include <vector>

namespace {

constexpr size_t ArenaBytes = size_t{128} << 20;
/// The bytes on a block's unguarded side that are compared too.
constexpr size_t MarginBytes = 512;
/// Optimised code may take 64 KiB. Unwinding and the driver need the rest.
constexpr size_t StackBytes = size_t{128} << 10;
/// A call that takes more processor time than this is killed as a hang.
constexpr time_t HangSeconds = 20;

Inputs inputs;
std::jmp_buf failure;
uint64_t randomState;

[[noreturn]] void die(const std::string &why) {
  std::cerr << "driver: " << why << '\n';
  std::exit(2);
}

uint64_t nextRandom() {
  randomState = randomState * 6364136223846793005U + 1442695040888963407U;
  return randomState ^ (randomState >> 32);
}

/// Memory with as much again, inaccessible, on either side.
char *newArena() {
  void *all = mmap(nullptr, 3 * ArenaBytes, PROT_NONE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (all == MAP_FAILED)
    die("out of address space");
  char *arena = static_cast<char *>(all) + ArenaBytes;
  if (mprotect(arena, ArenaBytes, PROT_READ | PROT_WRITE) != 0)
    die("out of memory");
  return arena;
}

template <typename T>
void fillFloats(char *begin, const char *end, const std::string &data) {
  using Limits = std::numeric_limits<T>;
  const T specials[] = {0,
                        -T(0),
                        Limits::infinity(),
                        -Limits::infinity(),
                        Limits::quiet_NaN(),
                        Limits::denorm_min(),
                        Limits::max()};
  const bool special = data == "special", positive = data == "positive";
  const T scale = data == "unit" || special ? 0x1p-63 : 0x1p-67;
  for (auto *cell = reinterpret_cast<T *>(begin);
       cell < reinterpret_cast<const T *>(end); cell++) {
    const uint64_t bits = nextRandom();
    *cell = static_cast<T>(static_cast<int64_t>(positive ? bits >> 1 : bits)) *
            scale;
    if (special && bits % 32 == 0)
      *cell = specials[(bits >> 8) % std::size(specials)];
  }
}

template <typename T> bool isNaN(const char *bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return std::isnan(value);
}

struct Block {
  std::string type;
  /// The bytes in a number, and in a cell of one or more of them.
  size_t width = 0, cellBytes = 0;
  char *data = nullptr;
  /// The data and its margin.
  char *begin = nullptr, *end = nullptr;
  std::vector<char> initial, expected;

  void fill(const std::string &data) {
    if (type == "f32") {
      fillFloats<float>(begin, end, data);
    } else if (type == "f64") {
      fillFloats<double>(begin, end, data);
    } else {
      const uint64_t mask = data == "small" ? 7 : ~uint64_t{0};
      for (char *cell = begin; cell < end; cell += width) {
        const uint64_t bits = nextRandom() & mask;
        std::memcpy(cell, &bits, width);
      }
    }
    initial.assign(begin, end);
  }

  bool holdsNaN(const char *cell) const {
    return type[0] == 'f' &&
           (width == 4 ? isNaN<float>(cell) : isNaN<double>(cell));
  }

  /// Names the first element that is not as expected. All NaNs are alike.
  std::string difference() const {
    if (std::equal(begin, end, expected.begin()))
      return "";
    for (const char *cell = begin, *wanted = expected.data(); cell < end;
         cell += width, wanted += width)
      if (std::memcmp(cell, wanted, width) != 0 &&
          !(holdsNaN(cell) && holdsNaN(wanted)))
        return "element " +
               std::to_string((cell - data) / static_cast<long>(width));
    return "";
  }
};

/// Returns errno and the reason for an early exit, as text.
std::string call(void *library, const std::string &program) {
  auto *entry = reinterpret_cast<void (*)(Inputs *)>(
      dlsym(library, ("p" + program).c_str()));
  if (!entry)
    die(dlerror());
  // Rust says nothing about errno, and has no such function.
  auto *mathErrno = reinterpret_cast<int (*)()>(dlsym(library, "math_errno"));
  const itimerval limit{{}, {HangSeconds, 0}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
  std::memset(inputs.message, 0, MessageBytes);
  errno = 0;
  try {
    if (setjmp(failure) == 0)
      entry(&inputs);
  } catch (const std::out_of_range &error) {
    std::snprintf(inputs.message, MessageBytes, "%s", error.what());
  }
  const int error = mathErrno ? mathErrno() : 0;
  const char *name = error == EDOM ? "EDOM " : error == ERANGE ? "ERANGE " : "";
  return std::string(name) + inputs.message;
}

class Driver {
public:
  Driver(const char *offPath, const char *onPath)
      : off(dlopen(offPath, RTLD_NOW)), on(dlopen(onPath, RTLD_NOW)) {
    if (!off || !on)
      die(std::string("cannot load ") + (off ? onPath : offPath));
    for (size_t i = 0; i < MostArrays; i++) {
      arenas[i] = newArena();
      tables[i] = newArena();
      inputs.arrays[i].tableEnd = newArena() + ArenaBytes;
    }
  }

  void read(std::istream &in) {
    for (std::string word; in >> word;) {
      if (word == "program") {
        in >> program;
        number = 0;
      } else if (word == "case") {
        in >> randomState >> data;
        number++;
        sizes = arrays = 0;
        blocks.clear();
      } else if (word == "size" && sizes < MostSizes) {
        in >> inputs.sizes[sizes++];
      } else if (word == "block" && blocks.size() < MostArrays) {
        readBlock(in);
      } else if (word == "array" && arrays < MostArrays) {
        readArray(in);
      } else if (word == "run") {
        compare();
      } else {
        die("unexpected line: " + word);
      }
    }
  }

private:
  void readBlock(std::istream &in) {
    char *arena = arenas[blocks.size()];
    Block &block = blocks.emplace_back();
    size_t parts = 0, count = 0;
    std::string side;
    in >> block.type >> parts >> count >> side;
    block.width = std::stoul(block.type.substr(1)) / 8;
    block.cellBytes = parts * block.width;
    const size_t bytes = count * block.cellBytes + MarginBytes;
    if (bytes > ArenaBytes)
      die("a block is too large");
    // Even the first element of an empty block must fault.
    const bool front = side == "front" && count > 0;
    block.begin = front ? arena : arena + ArenaBytes - bytes;
    block.end = block.begin + bytes;
    block.data = front ? block.begin : block.begin + MarginBytes;
    block.fill(data);
  }

  void readArray(std::istream &in) {
    Array &array = inputs.arrays[arrays];
    size_t index = 0;
    long origin = 0;
    in >> index >> origin >> array.length >> array.rowCount;
    const Block &block = blocks.at(index);
    array.data = block.data + origin * static_cast<long>(block.cellBytes);
    array.rows =
        reinterpret_cast<void **>(tables[arrays] + ArenaBytes) - array.rowCount;
    std::vector<size_t> &lengths = rowLengths[arrays++];
    lengths.resize(array.rowCount);
    for (size_t row = 0, start = 0; row < array.rowCount; row++) {
      in >> start >> lengths[row];
      array.rows[row] =
          lengths[row] ? block.data + start * block.cellBytes : nullptr;
    }
    array.rowLengths = lengths.data();
  }

  void say(const std::string &what) const {
    std::cout << program << ' ' << number << ' ' << what << '\n' << std::flush;
  }

  void compare() {
    say("off");
    const std::string expected = call(off, program);
    for (Block &block : blocks) {
      block.expected.assign(block.begin, block.end);
      std::copy(block.initial.begin(), block.initial.end(), block.begin);
    }
    say("on");
    const std::string actual = call(on, program);
    if (actual != expected)
      return say("differs: ended with '" + actual + "', not '" + expected +
                 "'");
    for (size_t i = 0; i < blocks.size(); i++)
      if (const std::string where = blocks[i].difference(); !where.empty())
        return say("differs: block " + std::to_string(i) + ", " + where);
    say(inputs.message[0] ? "stopped" : "same");
  }

  void *off, *on;
  char *arenas[MostArrays], *tables[MostArrays];
  std::vector<size_t> rowLengths[MostArrays];
  std::string program, data;
  size_t number = 0, sizes = 0, arrays = 0;
  std::vector<Block> blocks;
};

} // namespace

void fail(size_t index, size_t length) {
  std::snprintf(inputs.message, MessageBytes, "index %zu of %zu", index,
                length);
  std::longjmp(failure, 1);
}

/// Takes the place of the function through which a hardened libstdc++ aborts.
[[noreturn]] void
hardeningFailure(const char *, int, const char *function,
                 const char *) asm("_ZSt21__glibcxx_assert_failPKciS0_S0_");
void hardeningFailure(const char *, int, const char *function, const char *) {
  std::snprintf(inputs.message, MessageBytes, "%s", function);
  std::longjmp(failure, 1);
}

int main(int argc, char **argv) {
  if (argc != 3)
    die("usage: driver OFF.so ON.so < CASES");
  std::ios::sync_with_stdio(false);
  Driver driver(argv[1], argv[2]);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, StackBytes);
  pthread_t thread;
  auto body = [](void *driver) -> void * {
    static_cast<Driver *>(driver)->read(std::cin);
    return nullptr;
  };
  if (pthread_create(&thread, &attributes, body, &driver) != 0)
    die("cannot start a thread");
  pthread_join(thread, nullptr);
}
