//===----------------------------------------------------------------------===//
//
// Part of the Conure Project, under the Apache License v2.0 with LLVM
// Exceptions. See LICENSE.TXT for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// Structured IR over symbols.
//
//===----------------------------------------------------------------------===//

#include "polly/Nest/Writer.h"

#include "polly/Nest/Options.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace polly::nest {

/// What an instruction counts for in the compile budget.
static constexpr unsigned long InstructionCost = 120;

Value *Writer::derived(const Parameter &P) {
  if (P.Kind == Parameter::Parity)
    return B.CreateAnd(value(P.Operands[0]), 1);
  Value *Result = nullptr;
  for (const Polynomial &Operand : P.Operands)
    Result = P.Kind == Parameter::Least ? least(Result, value(Operand))
                                        : greatest(Result, value(Operand));
  return Result;
}

Value *Writer::buffer(const Array &Arr, Value *Turn) {
  return B.CreateSelect(B.CreateTrunc(Turn, B.getInt1Ty()),
                        value(Arr.Base + Arr.Twin, B.getPtrTy()),
                        Values.at(Arr.Base));
}

Value *Writer::integer(Symbol S) {
  if (isParameter(S) && N.parameter(S).Counters)
    return derived(N.parameter(S));
  Value *V = Values.lookup(S);
  if (!V) {
    // The solver ran out of budget, and this code will be thrown away.
    N.reject(nullptr, "it is too complex");
    return constant(0);
  }
  return V->getType()->isPointerTy() ? B.CreatePtrToInt(V, B.getInt64Ty()) : V;
}

Value *Writer::value(const Polynomial &P) {
  // Add the terms that change least often first, so that they can be hoisted.
  auto Terms = to_vector<8>(P.terms());
  auto Newest = [](const Polynomial::Term &T) {
    return T.Monomial ? T.factors().back() : Symbol::None;
  };
  stable_sort(Terms, [&](auto &L, auto &R) { return Newest(L) < Newest(R); });
  Value *Sum = nullptr;
  for (const Polynomial::Term &T : Terms) {
    if (!T.Monomial)
      continue;
    Value *Product = T.Coefficient == 1 ? nullptr : constant(T.Coefficient);
    for (Symbol S : T.factors())
      Product = Product ? B.CreateMul(integer(S), Product) : integer(S);
    Sum = Sum ? B.CreateAdd(Sum, Product) : Product;
  }
  return Sum ? plus(Sum, P.constant()) : constant(P.constant());
}

Value *Writer::value(const Polynomial &P, Type *Ty) {
  if (!Ty->isPointerTy())
    return B.CreateTrunc(value(P), Ty);
  for (Symbol S : P.symbols())
    if (isParameter(S) && N.parameter(S).Kind == Parameter::Parity)
      return B.CreateSelect(B.CreateIsNull(integer(S)),
                            value(P.substitute(S, 0), Ty),
                            value(P.substitute(S, 1), Ty));
  Symbol Base = N.baseOf(P);
  return B.CreatePtrAdd(Values.at(Base), value(P - Base));
}

Value *Writer::holds(const System &S) {
  Value *All = nullptr;
  for (const Polynomial &P : S) {
    Value *Test = B.CreateICmpSGE(value(P - P.constant()), //
                                  constant(-P.constant()));
    All = All ? B.CreateAnd(All, Test) : Test;
  }
  return All;
}

Value *Writer::amount(const Threshold &T) {
  Value *Product = nullptr;
  for (ArrayRef<Polynomial> Bounds : T.first) {
    Value *Factor = nullptr;
    for (const Polynomial &P : Bounds)
      Factor = least(Factor, value(P));
    Product = Product ? B.CreateMul(Product, Factor) : Factor;
  }
  return Product ? Product : constant(INT64_MAX);
}

Value *Writer::holds(const Threshold &T) {
  return B.CreateICmpSGE(amount(T), constant(T.second));
}

Value *Writer::holds(ArrayRef<Threshold> All) {
  Value *Result = B.getTrue();
  for (const Threshold &T : All)
    Result = B.CreateAnd(holds(T), Result);
  return Result;
}

Value *Writer::least(Value *L, Value *R) {
  return L && L != R ? B.CreateBinaryIntrinsic(Intrinsic::smin, L, R) : R;
}

Value *Writer::greatest(Value *L, Value *R) {
  return L && L != R ? B.CreateBinaryIntrinsic(Intrinsic::smax, L, R) : R;
}

Value *Writer::plus(Value *V, int64_t C) {
  return C ? B.CreateAdd(V, constant(C)) : V;
}

Value *Writer::floorDiv(Value *V, Value *PositiveDivisor) {
  if (auto *C = dyn_cast<ConstantInt>(PositiveDivisor);
      C && C->getValue().isPowerOf2())
    return C->isOne() ? V : B.CreateAShr(V, C->getValue().logBase2());
  Value *Sign = B.CreateAShr(V, 63);
  return B.CreateXor(B.CreateUDiv(B.CreateXor(V, Sign), PositiveDivisor), Sign);
}

Value *Writer::afterWholeSteps(Value *First, Value *Last, int64_t Span) {
  Value *End = plus(Last, 1);
  return B.CreateSub(End,
                     B.CreateURem(B.CreateSub(End, First), constant(Span)));
}

Value *Writer::both(Value *L, Value *R) {
  return L && R ? B.CreateLogicalAnd(L, R) : L ? L : R;
}

BasicBlock *Writer::block(const Twine &Name) {
  return BasicBlock::Create(B.getContext(), Name,
                            B.GetInsertBlock()->getParent());
}

AllocaInst *Writer::variable(Type *Ty) {
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  return IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty);
}

Value *Writer::load(AllocaInst *Variable) {
  return B.CreateLoad(Variable->getAllocatedType(), Variable);
}

void Writer::when(Value *Condition, function_ref<void()> Then,
                  function_ref<void()> Else, bool IsRare) {
  auto *Known = dyn_cast_or_null<ConstantInt>(Condition);
  if (!Condition || Known) {
    if (function_ref<void()> Taken = Known && Known->isZero() ? Else : Then)
      Taken();
    return;
  }
  BasicBlock *Yes = block("then"), *Join = block("join");
  BasicBlock *No = Else ? block("else") : Join;
  B.CreateCondBr(Condition, Yes, No,
                 IsRare
                     ? MDBuilder(B.getContext()).createUnlikelyBranchWeights()
                     : nullptr);
  for (auto [BB, Code] : {std::pair(Yes, Then), std::pair(No, Else)})
    if (Code) {
      B.SetInsertPoint(BB);
      Code();
      B.CreateBr(Join);
    }
  Join->moveAfter(B.GetInsertBlock());
  B.SetInsertPoint(Join);
}

/// Strength reduction would give each address in the inner loops a variable of
/// its own in the loop of \p Counter. Those all spill, and take more code than
/// the inner loops do. It cannot see through an empty piece of assembly.
static void hide(PHINode &Counter, const DebugLoc &Loc) {
  Type *Ty = Counter.getType();
  CallInst *Copy = CallInst::Create(
      InlineAsm::get(FunctionType::get(Ty, Ty, false), "", "=r,0", false),
      &Counter, "", std::next(Counter.getIterator()));
  Copy->setDebugLoc(Loc);
  Copy->setDoesNotAccessMemory();
  Copy->setDoesNotThrow();
  Copy->addFnAttr(Attribute::WillReturn);
  Counter.replaceUsesWithIf(Copy, [&](Use &U) { return U.getUser() != Copy; });
}

void Writer::repeat(Value *First, Value *Last, Value *Step,
                    function_ref<void(Value *)> Body, Finish How) {
  if (First == Last)
    return Body(First);
  DebugLoc Loc = B.getCurrentDebugLocation();
  BasicBlock *Before = B.GetInsertBlock(), *Header = block("loop");
  B.CreateBr(Header);
  B.SetInsertPoint(Header);
  PHINode *Counter = B.CreatePHI(B.getInt64Ty(), 2);
  Counter->addIncoming(First, Before);
  unsigned Beside = std::exchange(Levels, 0);
  Body(Counter);
  if (Levels > SteppedLevels)
    hide(*Counter, Loc);
  Levels = std::max(Beside, Levels + 1);
  B.SetCurrentDebugLocation(Loc);
  Value *Next = B.CreateNSWAdd(Counter, Step);
  Counter->addIncoming(Next, B.GetInsertBlock());
  BasicBlock *After = block("done");
  Instruction *Back =
      B.CreateCondBr(B.CreateICmpSLE(Next, Last), Header, After);
  B.SetInsertPoint(After);

  LLVMContext &C = B.getContext();
  if (How == Finish::Done)
    Back->setMetadata(
        LLVMContext::MD_loop,
        makePostTransformationMetadata(
            C, nullptr, {},
            {MDNode::get(C, MDString::get(C, "llvm.loop.unroll.disable")),
             MDNode::get(C, {MDString::get(C, "llvm.loop.isvectorized"),
                             ConstantAsMetadata::get(B.getInt32(1))})}));
}

void Writer::loop(Value *First, Value *Last, int64_t Step,
                  function_ref<void(Value *)> Body, Finish How) {
  when(B.CreateICmpSLE(First, Last),
       [&] { repeat(First, Last, constant(Step), Body, How); });
}

void Writer::withStack(int64_t Bytes, function_ref<void(Value *)> Use) {
  if (Bytes == 0)
    return Use(nullptr);
  if (!Stack) {
    Stack = variable(ArrayType::get(B.getInt8Ty(), 0));
    Stack->setAlignment(Align(64));
  }
  Value *Start = B.CreatePtrAdd(Stack, constant(StackUsed));
  SaveAndRestore Taken(StackUsed, StackUsed + int64_t(alignTo(Bytes, 64)));
  if (uint64_t(StackUsed) > Stack->getAllocatedType()->getArrayNumElements())
    Stack->setAllocatedType(ArrayType::get(B.getInt8Ty(), StackUsed));
  Use(Start);
}

void Writer::locate(const DebugLoc &Loc) {
  if (Loc)
    B.SetCurrentDebugLocation(Loc);
}

/// A function like \p Original, but with nothing claimed about its effects.
static Function *createHelper(Function &Original, FunctionType *Ty,
                              StringRef Suffix) {
  Function *F = Function::Create(Ty, GlobalValue::InternalLinkage,
                                 Original.getName() + "." + Suffix);
  Original.getParent()->getFunctionList().insertAfter(Original.getIterator(),
                                                      F);
  for (Attribute A : Original.getAttributes().getFnAttrs())
    if (A.isStringAttribute()
            ? !A.getKindAsString().contains("instrument") &&
                  !A.getKindAsString().starts_with("alloc")
            : is_contained({Attribute::UWTable, Attribute::NoRedZone,
                            Attribute::NullPointerIsValid,
                            Attribute::VScaleRange, Attribute::FnRetThunkExtern,
                            Attribute::SpeculativeLoadHardening},
                           A.getKindAsEnum()))
      F->addFnAttr(A);
  F->removeFnAttr("min-legal-vector-width");
  F->removeFnAttr("warn-stack-size");
  F->addFnAttr(Attribute::NoInline);
  F->addFnAttr(Attribute::NoUnwind);
  F->addFnAttr(SwitchAttribute, "false");
  const Triple &Target = F->getParent()->getTargetTriple();
  if (!F->hasFnAttribute("probe-stack") && !Target.isOSWindows())
    F->addFnAttr("probe-stack", "inline-asm");
  // Separate loads beat a gather, which the SLP vectoriser would make of rows.
  if (Target.isX86())
    F->addFnAttr("target-features",
                 (F->getFnAttribute("target-features").getValueAsString() +
                  ",+prefer-no-gather,+prefer-no-scatter")
                     .str()
                     .substr(!Original.hasFnAttribute("target-features")));

  F->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);

  F->setSection(Original.getSection());
  return F;
}

/// Makes \p F's code look inlined from the function that it came from, so that
/// breakpoints and profiles find the user's lines.
static void describe(Function &F, const Function &Original) {
  DISubprogram *Source = Original.getSubprogram();
  if (!Source)
    return;
  DIBuilder Debug(*F.getParent(), false, Source->getUnit());
  DISubprogram *Own = Debug.createFunction(
      Source->getFile(), F.getName(), "", Source->getFile(), Source->getLine(),
      Debug.createSubroutineType(Debug.getOrCreateTypeArray({})),
      Source->getLine(), DINode::FlagArtificial,
      DISubprogram::toSPFlags(true, true, true));
  Debug.finalizeSubprogram(Own);
  F.setSubprogram(Own);
  LLVMContext &C = F.getContext();
  DILocation *Call = DILocation::getDistinct(C, 0, 0, Own);
  DenseMap<const MDNode *, MDNode *> Cache;
  for (Instruction &I : instructions(F))
    if (DebugLoc Loc = I.getDebugLoc())
      I.setDebugLoc(DILocation::get(
          C, Loc.getLine(), Loc.getCol(), Loc.getScope(),
          DebugLoc::appendInlinedAt(Loc, Call, C, Cache).get()));
    else if (isa<CallInst>(I))
      I.setDebugLoc(Call);
}

CallInst *Writer::outline(StringRef Suffix, function_ref<Value *()> Body) {
  Function &Original = *N.Root.getHeader()->getParent();
  Function *Draft =
      Function::Create(FunctionType::get(B.getVoidTy(), false),
                       GlobalValue::InternalLinkage, "", Original.getParent());
  Type *ResultTy = nullptr;
  {
    IRBuilder<>::InsertPointGuard Back(B);
    SaveAndRestore OuterValues(Values);
    SaveAndRestore<AllocaInst *> OuterStack(Stack, nullptr);
    SaveAndRestore<int64_t> OuterUsed(StackUsed, 0);
    B.SetInsertPoint(BasicBlock::Create(B.getContext(), "entry", Draft));
    Value *Result = Body();
    ResultTy = Result ? Result->getType() : B.getVoidTy();
    Result ? B.CreateRet(Result) : B.CreateRetVoid();
  }

  // Compiling the new code takes longer than planning it.
  N.Solve.charge(InstructionCost * Draft->getInstructionCount());
  Instructions += Draft->getInstructionCount();
  SetVector<Value *> Captured;
  for (Instruction &I : instructions(Draft))
    for (Value *V : I.operands())
      if (auto *Def = dyn_cast<Instruction>(V);
          Def ? Def->getFunction() != Draft : isa<Argument>(V))
        Captured.insert(V);
  Function *F = createHelper(
      Original,
      FunctionType::get(ResultTy,
                        map_to_vector(Captured, std::mem_fn(&Value::getType)),
                        false),
      Suffix);
  F->splice(F->end(), Draft);
  Draft->eraseFromParent();
  DenseMap<Value *, Value *> Arguments;
  for (auto [V, Argument] : zip(Captured, F->args()))
    Arguments[V] = &Argument;
  for (Instruction &I : instructions(F))
    for (Use &U : I.operands())
      if (Value *Argument = Arguments.lookup(U))
        U.set(Argument);
  describe(*F, Original);
  Outlined.push_back(F);
  return B.CreateCall(F, Captured.getArrayRef());
}

} // namespace polly::nest
