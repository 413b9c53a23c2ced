//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A pipeline file is reduced to the text that PassBuilder parses, noting the
// line of each name. PassBuilder's errors have no position, so the culprit is
// found by bisection: it ends the shortest prefix that does not parse.
//
//===----------------------------------------------------------------------===//

#include "llvm/Passes/PipelineFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/NearestName.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

static constexpr uint64_t MaxFileSize = 1 << 20;
static constexpr size_t MaxNames = 10000;
static constexpr size_t MaxDepth = 64;

namespace {

/// A pass, or an adaptor such as "function", with its parameters.
struct Element {
  std::string Text;
  unsigned Line;
  unsigned Depth;

  StringRef name() const { return StringRef(Text).split('<').first; }
};

class PipelineReader {
public:
  explicit PipelineReader(MemoryBufferRef File)
      : Path(File.getBufferIdentifier()), Rest(File.getBuffer()) {}

  Error readElements();
  Error checkRunnable(PassBuilder &PB) const;
  Error parse(PassBuilder &PB, ModulePassManager &MPM) const;

private:
  Error error(unsigned At, const Twine &Message) const {
    return createStringError(Path + ":" + Twine(At) + ": " + Message);
  }

  void skipBlanks();
  bool consume(StringRef Token);
  Error readElement(unsigned Depth);
  bool isAdaptor(size_t Index) const;
  const Element *parentOf(size_t Index) const;
  std::string textOfFirst(size_t Count) const;
  Error explain(PassBuilder &PB, size_t Index, StringRef Message) const;

  StringRef Path, Rest;
  unsigned Line = 1;
  SmallVector<Element, 0> Elements;
};

} // namespace

void PipelineReader::skipBlanks() {
  while (!Rest.empty() && (isSpace(Rest.front()) || Rest.front() == '#')) {
    Line += Rest.front() == '\n';
    Rest = Rest.front() == '#' ? Rest.substr(Rest.find_first_of("\r\n"))
                               : Rest.substr(1);
  }
}

bool PipelineReader::consume(StringRef Token) {
  skipBlanks();
  return Rest.consume_front(Token);
}

Error PipelineReader::readElement(unsigned Depth) {
  auto TakeWord = [this] {
    skipBlanks();
    StringRef Word = Rest.take_until(
        [](char C) { return isSpace(C) || StringRef(",()<>#").contains(C); });
    Rest = Rest.substr(Word.size());
    return Word;
  };

  std::string Text = TakeWord().str();
  const unsigned Start = Line;
  if (Text.empty())
    return error(Start, Rest.empty() ? Twine("expected a pass")
                                     : "expected a pass before '" +
                                           Rest.take_front() + "'");
  if (Elements.size() == MaxNames)
    return error(Start, "more than " + Twine(MaxNames) + " passes");

  for (unsigned Open = 0;;) {
    if (consume("<")) {
      Text += '<';
      ++Open;
    } else if (!Open) {
      break;
    } else if (consume(">")) {
      Text += '>';
      --Open;
    } else if (StringRef Word = TakeWord(); !Word.empty()) {
      Text += Word;
    } else {
      return error(Start, "the '<' after '" + StringRef(Text).split('<').first +
                              "' is never closed");
    }
  }
  Elements.push_back({std::move(Text), Start, Depth});
  return Error::success();
}

Error PipelineReader::readElements() {
  Rest.consume_front("\xEF\xBB\xBF");
  SmallVector<size_t> Open;
  do {
    if (Error E = readElement(Open.size()))
      return E;
    if (consume("(")) {
      if (Open.size() == MaxDepth)
        return error(Line, "nested more than " + Twine(MaxDepth) + " deep");
      Open.push_back(Elements.size() - 1);
      skipBlanks();
      continue;
    }
    bool Separated = consume(",");
    for (; consume(")"); Separated = consume(",")) {
      if (Open.empty())
        return error(Line, "')' closes nothing");
      Open.pop_back();
    }
    if (!Separated && !Rest.empty())
      return error(Line, "expected ',' before '" +
                             Rest.take_until(isSpace).take_front(40) + "'");
  } while (!Rest.empty());

  if (Open.empty())
    return Error::success();
  const Element &Unclosed = Elements[Open.back()];
  return error(Unclosed.Line,
               "the '(' after '" + Unclosed.Text + "' is never closed");
}

bool PipelineReader::isAdaptor(size_t Index) const {
  return Index + 1 < Elements.size() &&
         Elements[Index + 1].Depth > Elements[Index].Depth;
}

const Element *PipelineReader::parentOf(size_t Index) const {
  for (const Element &E : reverse(ArrayRef(Elements).take_front(Index)))
    if (E.Depth < Elements[Index].Depth)
      return &E;
  return nullptr;
}

/// Map the name of each pass and adaptor to the kind of pass that it is.
static StringMap<std::string> passKinds(PassBuilder &PB) {
  StringMap<std::string> Kinds;
  for (StringRef Adaptor : {"module", "cgscc", "function", "loop", "loop-mssa",
                            "devirt", "coro-cond"})
    Kinds[Adaptor] = "";

  std::string Listing;
  raw_string_ostream OS(Listing);
  PB.printPassNames(OS);
  StringRef Heading;
  for (StringRef Line : split(Listing, '\n')) {
    if (!Line.consume_front("  "))
      Heading = Line;
    else if (Heading.contains(" passes") && !Heading.starts_with("Machine"))
      Kinds.try_emplace(Line.substr(0, Line.find_first_of("< ")),
                        Heading.split(' ').first.lower());
  }
  return Kinds;
}

/// Refuse what PassBuilder would accept, only to stop with a fatal error.
Error PipelineReader::checkRunnable(PassBuilder &PB) const {
  for (auto [Index, E] : enumerate(Elements)) {
    // A first pass gets the adaptors that it needs, even for machine code.
    MachineFunctionPassManager Scratch;
    if (E.name() == "machine-function" ||
        (Index == 0 && !errorToBool(PB.parsePassPipeline(Scratch, E.Text)) &&
         !passKinds(PB).contains(E.name())))
      return error(E.Line,
                   "'" + E.name() + "' works on machine code, not on IR");
    if (E.name() != "licm" && E.name() != "lnicm")
      continue;
    const Element *Adaptor = parentOf(Index);
    if (Adaptor ? Adaptor->Text != "loop-mssa" : Elements[0].name() != E.name())
      return error(E.Line, "'" + E.name() + "' must be inside 'loop-mssa'");
  }
  return Error::success();
}

/// Return the pipeline up to the first pass at or after element \p Count - 1.
std::string PipelineReader::textOfFirst(size_t Count) const {
  std::string Text;
  for (size_t I = 0;; ++I) {
    Text += Elements[I].Text;
    if (isAdaptor(I)) {
      Text += '(';
      continue;
    }
    const bool IsLast = I + 1 >= Count;
    Text.append(Elements[I].Depth - (IsLast ? 0 : Elements[I + 1].Depth), ')');
    if (IsLast)
      return Text;
    Text += ',';
  }
}

/// Say what is wrong with the pass at \p Index or an adaptor just before it.
Error PipelineReader::explain(PassBuilder &PB, size_t Index,
                              StringRef Message) const {
  for (size_t I = Index; I > 0 && isAdaptor(I - 1); --I)
    if (Message.contains("'" + Elements[I - 1].Text + "'"))
      Index = I - 1;
  const Element &Culprit = Elements[Index];
  const std::string Name = "'" + Culprit.name().take_front(80).str() + "'";

  StringMap<std::string> Kinds = passKinds(PB);
  auto Known = Kinds.find(Culprit.name());
  // The listing leaves out these two, and the passes of plug-ins.
  ModulePassManager Scratch;
  if (Known == Kinds.end() && Culprit.name() != "require" &&
      Culprit.name() != "invalidate" &&
      errorToBool(PB.parsePassPipeline(Scratch, Culprit.name())))
    return error(Culprit.Line, "unknown pass " + Name +
                                   suggestName(Culprit.name(), Kinds.keys()));
  if (Known == Kinds.end() || Known->second.empty() ||
      !Message.starts_with("unknown ") || Culprit.Text != Culprit.name())
    return error(Culprit.Line, "in '" + Culprit.Text + "': " + Message);

  const Element *Parent = parentOf(Index);
  return error(Culprit.Line,
               Name + " is a " + Known->second + " pass, and cannot run " +
                   (!Parent ? "at the level of '" + Elements.front().Text + "'"
                            : "directly inside '" + Parent->Text + "'"));
}

Error PipelineReader::parse(PassBuilder &PB, ModulePassManager &MPM) const {
  if (!errorToBool(PB.parsePassPipeline(MPM, textOfFirst(Elements.size()))))
    return Error::success();

  auto ParseThrough = [&](size_t Index) {
    ModulePassManager Scratch;
    return PB.parsePassPipeline(Scratch, textOfFirst(Index + 1));
  };
  size_t Index = *partition_point(seq(Elements.size()), [&](size_t I) {
    return !errorToBool(ParseThrough(I));
  });
  while (isAdaptor(Index))
    ++Index;
  return explain(PB, Index, StringRef(toString(ParseThrough(Index))).trim());
}

Error llvm::parsePipelineFile(PassBuilder &PB, ModulePassManager &MPM,
                              MemoryBufferRef File) {
  PipelineReader Reader(File);
  if (Error E = Reader.readElements())
    return E;
  if (Error E = Reader.checkRunnable(PB))
    return E;
  return Reader.parse(PB, MPM);
}

Error llvm::loadPipelineFile(PassBuilder &PB, ModulePassManager &MPM,
                             StringRef Path, vfs::FileSystem &FS) {
  auto Refuse = [&](const Twine &Why) {
    return createStringError("cannot read pipeline file '" + Path +
                             "': " + Why);
  };
  ErrorOr<vfs::Status> Status = FS.status(Path);
  if (!Status)
    return Refuse(Status.getError().message());
  if (!Status->isRegularFile())
    return Refuse("not a regular file");
  if (Status->getSize() > MaxFileSize)
    return Refuse("larger than " + Twine(MaxFileSize >> 20) + " MiB");
  ErrorOr<std::unique_ptr<MemoryBuffer>> File = FS.getBufferForFile(Path);
  if (!File)
    return Refuse(File.getError().message());
  return parsePipelineFile(PB, MPM, {(*File)->getBuffer(), Path});
}

void llvm::printPipelineFile(ModulePassManager &MPM,
                             PassInstrumentationCallbacks &PIC,
                             raw_ostream &OS) {
  std::string Text;
  raw_string_ostream TextOS(Text);
  MPM.printPipeline(TextOS, [&](StringRef Class) {
    StringRef Name = PIC.getPassNameForClassName(Class);
    return Name.empty() ? Class : Name;
  });

  unsigned Depth = 0;
  for (char C : Text) {
    if (C == ')')
      (OS << '\n').indent(2 * --Depth);
    OS << C;
    Depth += C == '(';
    if (C == '(' || C == ',')
      (OS << '\n').indent(2 * Depth);
  }
  OS << '\n';
}
