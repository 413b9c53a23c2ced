//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// The one parser of option lists such as "parallel,l2-cache=1M". A name is one
// of the settings below, or else an option of Polly's without its "polly-".
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Options.h"
#include "polly/Options.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/Function.h"
#include "llvm/Passes/Conure.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/NearestName.h"
#include <map>

using namespace llvm;
using namespace polly;

namespace {

enum class ValueKind { Switch, Count, Size };

struct Setting {
  StringLiteral Name;
  ValueKind Kind;
  uint64_t Min, Max;
  void (*Store)(NestOptions &, uint64_t);
  StringLiteral Description;
};

/// One entry of a list: NAME or NAME=VALUE.
struct Item {
  StringRef Name;
  std::optional<StringRef> Value;

  explicit Item(StringRef Text) : Name(Text.split('=').first.trim()) {
    if (Text.contains('='))
      Value = Text.split('=').second.trim();
  }
};

struct OptionListParser : cl::parser<std::string> {
  using parser::parser;
  bool parse(cl::Option &O, StringRef, StringRef List, std::string &Value);
};

} // namespace

static constexpr uint64_t KiB = 1 << 10, MiB = 1 << 20;

static constexpr Setting Settings[] = {
    {"parallel", ValueKind::Switch, 0, 1,
     [](NestOptions &O, uint64_t V) { O.Parallel = V; },
     "Spread nests over threads, with the same results"},
    {"threads", ValueKind::Count, 1, 4096,
     [](NestOptions &O, uint64_t V) { O.Threads = V; },
     "With parallel, use N threads (default: OpenMP's choice)"},
    {"l1-cache", ValueKind::Size, KiB, 2048 * MiB,
     [](NestOptions &O, uint64_t V) { O.L1Bytes = V; },
     "Tile for this first-level data cache, such as 48K"},
    {"l2-cache", ValueKind::Size, KiB, 2048 * MiB,
     [](NestOptions &O, uint64_t V) { O.L2Bytes = V; },
     "Tile for this second-level cache, such as 1M"},
    {"budget", ValueKind::Count, 1, UINT32_MAX,
     [](NestOptions &O, uint64_t V) { O.Budget = V; },
     "Give up on a nest after N operations"},
};

static cl::opt<bool> Enabled("polly", cl::init(true), cl::cat(PollyCategory),
                             cl::desc("Optimize loop nests at -O2 and -O3"));

static cl::list<std::string, bool, OptionListParser>
    OptionLists("polly-options", cl::value_desc("list"), cl::cat(PollyCategory),
                cl::desc("Settings as for -fpolly=; 'help' lists them"));

static const Setting *findSetting(StringRef Name) {
  const Setting *Found =
      find_if(Settings, [&](const Setting &S) { return S.Name == Name; });
  return Found == std::end(Settings) ? nullptr : Found;
}

/// Return the options that a list can name, by their short names.
static std::map<StringRef, cl::Option *> otherOptions() {
  std::map<StringRef, cl::Option *> Options;
  for (auto [Name, Option] : cl::getRegisteredOptions())
    if (StringRef Short = Name; Short.consume_front("polly-"))
      if (Name != OptionLists.ArgStr && !findSetting(Short))
        Options[Short] = Option;
  return Options;
}

static std::optional<uint64_t> parseValue(ValueKind Kind, const Item &I) {
  if (Kind == ValueKind::Switch)
    return StringSwitch<std::optional<uint64_t>>(I.Value.value_or("true"))
        .Cases({"true", "1"}, 1)
        .Cases({"false", "0"}, 0)
        .Default(std::nullopt);

  StringRef Text = I.Value.value_or("");
  uint32_t Number;
  if (Text.consumeInteger(10, Number))
    return std::nullopt;
  if (Text.empty())
    return Number;
  if (Kind == ValueKind::Count)
    return std::nullopt;
  return StringSwitch<std::optional<uint64_t>>(Text)
      .CasesLower({"k", "kb", "kib"}, Number * KiB)
      .CasesLower({"m", "mb", "mib"}, Number * MiB)
      .Default(std::nullopt);
}

static Error badValue(const Item &I, const Twine &Hint) {
  if (!I.Value)
    return createStringError("Polly option '" + I.Name + "' needs a value" +
                             Hint);
  return createStringError("invalid value '" + *I.Value +
                           "' for Polly option '" + I.Name + "'" + Hint);
}

static Error store(const Setting &S, const Item &I, NestOptions &Options) {
  std::optional<uint64_t> Value = parseValue(S.Kind, I);
  if (Value && *Value >= S.Min && *Value <= S.Max) {
    S.Store(Options, *Value);
    return Error::success();
  }
  if (S.Kind == ValueKind::Switch)
    return badValue(I, "; expected true or false");
  if (S.Kind == ValueKind::Count)
    return badValue(
        I, formatv("; expected a number from {0} to {1}", S.Min, S.Max));
  return badValue(I, formatv("; expected a size from {0}K to {1}M", S.Min / KiB,
                             S.Max / MiB));
}

/// Store the settings of \p List in \p Options, and hand on its other items.
static Error parseList(StringRef List, NestOptions &Options,
                       function_ref<Error(const Item &)> HandleOther) {
  for (StringRef Text : split(List, ',')) {
    Item I(Text);
    if (I.Name.empty() && !I.Value)
      continue;
    const Setting *S = findSetting(I.Name);
    if (Error E = S ? store(*S, I, Options) : HandleOther(I))
      return E;
  }
  return Error::success();
}

Expected<conure::OptionListNeeds> conure::applyOptionList(StringRef List) {
  std::map<StringRef, cl::Option *> Others = otherOptions();
  OptionListNeeds Needs;
  StringRef Previous;
  auto SetOther = [&](Item I) -> Error {
    if (I.Name == "help") {
      Needs.Help = true;
      return Error::success();
    }
    // As in "tile-sizes=32,64".
    if (!Previous.empty() && !I.Value && all_of(I.Name, isDigit)) {
      I.Value = I.Name;
      I.Name = Previous;
    }
    auto Found = Others.find(I.Name);
    if (Found == Others.end()) {
      SmallVector<StringRef> Names(make_first_range(Others));
      for (const Setting &S : Settings)
        Names.push_back(S.Name);
      Names.push_back("help");
      return createStringError("unknown Polly option '" + I.Name + "'" +
                               suggestName(I.Name, Names));
    }
    cl::Option &O = *Found->second;
    Previous = O.getMiscFlags() & cl::CommaSeparated ? I.Name : "";
    if ((!I.Value && O.getValueExpectedFlag() == cl::ValueRequired) ||
        O.addOccurrence(0, O.ArgStr, I.Value.value_or("")))
      return badValue(I, "");
    return Error::success();
  };

  NestOptions Options;
  if (Error E = parseList(List, Options, SetOther))
    return std::move(E);
  Needs.OpenMPRuntime = Options.Parallel;
  return Needs;
}

void conure::printOptionListHelp(raw_ostream &OS) {
  OS << "Settings for -fpolly=LIST and -polly-options=LIST:\n";
  for (const Setting &S : Settings) {
    StringRef Value = S.Kind == ValueKind::Count  ? "=N"
                      : S.Kind == ValueKind::Size ? "=SIZE"
                                                  : "";
    OS << formatv("  {0,-16} {1}\n", (S.Name + Value).str(), S.Description);
  }
  OS << "\nOther options. Setting one that does not start with 'nest-' runs "
        "Polly's\nclassic pipeline in place of the nest optimizer:\n";
  for (auto [Name, Option] : otherOptions())
    OS << formatv("  {0,-38} {1}\n", Name, Option->HelpStr.split('\n').first);
}

bool OptionListParser::parse(cl::Option &O, StringRef, StringRef List,
                             std::string &Value) {
  Expected<conure::OptionListNeeds> Needs = conure::applyOptionList(List);
  if (!Needs)
    return O.error(toString(Needs.takeError()));
  if (Needs->Help) {
    conure::printOptionListHelp(outs());
    outs().flush();
    std::exit(0);
  }
  Value = List.str();
  return false;
}

std::string polly::getOptionList() { return join(OptionLists, ","); }

NestOptions polly::getNestOptions(const Function &F) {
  NestOptions Options;
  StringRef Own = F.getFnAttribute(OptionsAttribute).getValueAsString();
  // The other options are global, and were set with the command line.
  if (Error E = parseList(getOptionList() + "," + Own.str(), Options,
                          [](const Item &) { return Error::success(); }))
    F.getContext().emitError("in function '" + F.getName() +
                             "': " + toString(std::move(E)));
  return Options;
}

bool polly::isSwitchedOff(const Function &F) {
  return F.getFnAttribute(SwitchAttribute).getValueAsString() == "false";
}

bool polly::isEnabled() { return Enabled; }

bool polly::usesClassicPipeline() {
  return Enabled && any_of(cl::getRegisteredOptions(), [](const auto &Entry) {
           auto [Name, Option] = Entry;
           return Option->getNumOccurrences() && Name != OptionLists.ArgStr &&
                  Name.starts_with("polly-") && !Name.starts_with("polly-nest");
         });
}
