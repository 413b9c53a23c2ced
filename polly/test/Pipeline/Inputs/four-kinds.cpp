// A plug-in with a pass list of its own, which has a pass of each kind.

#include "polly/Pipeline/PassList.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"

using namespace llvm;
using namespace polly;

template <typename UnitT> struct Echo : PassInfoMixin<Echo<UnitT>> {
  std::string Text;

  template <typename... RestT> PreservedAnalyses run(UnitT &, RestT &&...) {
    outs() << Text << '\n';
    return PreservedAnalyses::all();
  }

  static Expected<Echo> create(StringRef Params) {
    return Echo{{}, Params.str()};
  }
};

struct Break : PassInfoMixin<Break> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    F.back().getTerminator()->eraseFromParent();
    return PreservedAnalyses::none();
  }
};

static const PassEntry Passes[] = {
    pass<ModulePassManager>("echo-m", "", always, Echo<Module>::create),
    pass<CGSCCPassManager>("echo-c", "", always,
                           Echo<LazyCallGraph::SCC>::create),
    pass<FunctionPassManager>("echo-f", "", always, Echo<Function>::create),
    pass<LoopPassManager>("echo-l", "", always, Echo<Loop>::create),
    pass<FunctionPassManager>(
        "never", "", [] { return false; }, Echo<Function>::create),
    pass<FunctionPassManager>("break", "", always, plain<Break>),
};

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "FourKinds", "",
          [](PassBuilder &PB) { registerPassList(PB, Passes); }};
}
