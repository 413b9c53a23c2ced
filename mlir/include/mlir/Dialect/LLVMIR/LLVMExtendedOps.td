//===- LLVMExtendedOps.td - More LLVM dialect operations ------------------===//
//
// Part of the LLVM Project, under the Apache License v2.0 with LLVM Exceptions.
// See https://llvm.org/LICENSE.txt for license information.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef LLVM_EXTENDED_OPS
#define LLVM_EXTENDED_OPS

include "mlir/Dialect/LLVMIR/LLVMAttrDefs.td"
include "mlir/Dialect/LLVMIR/LLVMEnums.td"
include "mlir/Dialect/LLVMIR/LLVMOpBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/MemorySlotInterfaces.td"

defvar LLVM_CallLikeFormat =
    "`(` operands `)` attr-dict `:` functional-type(operands, results)";

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

def LLVM_MemsetPatternOp
    : LLVM_ZeroResultIntrOp<"experimental.memset.pattern", [0, 1, 2],
        [DeclareOpInterfaceMethods<PromotableMemOpInterface>,
         DeclareOpInterfaceMethods<DestructurableAccessorOpInterface>,
         DeclareOpInterfaceMethods<SafeMemorySlotAccessOpInterface>],
        /*requiresAccessGroup=*/1, /*requiresAliasAnalysis=*/1,
        /*requiresArgAndResultAttrs=*/1, /*requiresOpBundles=*/0,
        /*immArgPositions=*/[3], /*immArgAttrNames=*/["isVolatile"]> {
  let summary = "Stores `count` copies of `pattern`, as an array, at `dst`";
  let arguments = !con((ins Arg<LLVM_AnyPointer, "", [MemWrite]>:$dst,
                            LLVM_LoadableType:$pattern,
                            AnySignlessInteger:$count, I1Attr:$isVolatile),
                       baseArgs);
  let builders = [
    OpBuilder<(ins "Value":$dst, "Value":$pattern, "Value":$count,
                   "bool":$isVolatile), [{
      build($_builder, $_state, TypeRange(), {dst, pattern, count},
            {{"isVolatile", $_builder.getBoolAttr(isVolatile)}});
    }]>
  ];
}

def LLVM_ObjectSizeOp
    : LLVM_OneResultIntrOp<"objectsize", [0], [0], [Pure],
        /*requiresFastmath=*/0, /*requiresArgAndResultAttrs=*/0,
        /*immArgPositions=*/[1, 2, 3],
        /*immArgAttrNames=*/["min", "null_is_unknown", "dynamic"]> {
  let summary = "The number of bytes from `ptr` to the end of its object";
  let arguments = (ins LLVM_AnyPointer:$ptr, I1Attr:$min,
                       I1Attr:$null_is_unknown, I1Attr:$dynamic);
  let results = (outs AnySignlessInteger:$res);
  let assemblyFormat = LLVM_CallLikeFormat;
}

def LLVM_LoadRelativeOp : LLVM_OneResultIntrOp<"load.relative", [], [1]> {
  let summary = "Adds to `ptr` the i32 that is stored at `ptr + offset`";
  let arguments = (ins Arg<LLVM_DefaultPointer, "", [MemRead]>:$ptr,
                       AnySignlessInteger:$offset);
  let results = (outs LLVM_DefaultPointer:$res);
  let assemblyFormat = LLVM_CallLikeFormat;
}

//===----------------------------------------------------------------------===//
// The call stack
//===----------------------------------------------------------------------===//

// Not speculatable: walking more frames than there are may fault.
class LLVM_StackWalkOp<string mnem, list<int> overloadedResults, Type result>
    : LLVM_OneResultIntrOp<mnem, overloadedResults, [], [NoMemoryEffect],
        /*requiresFastmath=*/0, /*requiresArgAndResultAttrs=*/0,
        /*immArgPositions=*/[0], /*immArgAttrNames=*/["level"]> {
  let arguments = (ins I32Attr:$level);
  let results = (outs result:$res);
  let assemblyFormat = "$level attr-dict `:` qualified(type($res))";
}

def LLVM_FrameAddressOp
    : LLVM_StackWalkOp<"frameaddress", [0], LLVM_AnyPointer> {
  let summary = "The frame pointer of the function `level` calls up";
}

def LLVM_ReturnAddressOp
    : LLVM_StackWalkOp<"returnaddress", [], LLVM_DefaultPointer> {
  let summary = "The return address of the function `level` calls up";
}

//===----------------------------------------------------------------------===//
// Floating point
//===----------------------------------------------------------------------===//

defvar LLVM_Floats = LLVM_ScalarOrVectorOf<LLVM_AnyFloat>;

class LLVM_FloatIntrOp<string mnem, dag operands, list<Trait> traits>
    : LLVM_OneResultIntrOp<mnem, [], [0], [Pure] # traits,
                           /*requiresFastmath=*/1> {
  let arguments = !con(operands,
      (ins DefaultValuedAttr<LLVM_FastmathFlagsAttr, "{}">:$fastmathFlags));
  let assemblyFormat = LLVM_CallLikeFormat;
}

def LLVM_CanonicalizeOp
    : LLVM_FloatIntrOp<"canonicalize", (ins LLVM_Floats:$in),
                       [SameOperandsAndResultType]> {
  let summary = "The target's canonical encoding of `in`";
}

def LLVM_MinimumNumOp
    : LLVM_FloatIntrOp<"minimumnum", (ins LLVM_Floats:$a, LLVM_Floats:$b),
                       [SameOperandsAndResultType]> {
  let summary = "IEEE 754 minimumNumber, which prefers a number to a NaN";
}

def LLVM_MaximumNumOp
    : LLVM_FloatIntrOp<"maximumnum", (ins LLVM_Floats:$a, LLVM_Floats:$b),
                       [SameOperandsAndResultType]> {
  let summary = "IEEE 754 maximumNumber, which prefers a number to a NaN";
}

def LLVM_ModfOp : LLVM_FloatIntrOp<"modf", (ins LLVM_Floats:$val), []> {
  let summary = "A struct of the fractional and the integral part of `val`";
  let hasVerifier = 1;
}

def LLVM_FPEnvironment
    : Resource<"::mlir::LLVM::FloatingPointEnvironmentResource">;

def LLVM_GetRoundingOp
    : LLVM_OneResultIntrOp<"get.rounding", [], [],
                           [MemoryEffects<[MemRead<LLVM_FPEnvironment>]>]> {
  let summary = "The rounding mode, numbered like C's FLT_ROUNDS";
  let results = (outs I32:$res);
  let assemblyFormat = "attr-dict `:` type($res)";
}

def LLVM_SetRoundingOp
    : LLVM_ZeroResultIntrOp<"set.rounding", [],
                            [MemoryEffects<[MemWrite<LLVM_FPEnvironment>]>]> {
  let summary = "Sets the rounding mode, numbered like C's FLT_ROUNDS";
  let arguments = (ins I32:$mode);
  let assemblyFormat = "$mode attr-dict `:` type($mode)";
}

//===----------------------------------------------------------------------===//
// Coroutines
//===----------------------------------------------------------------------===//

// Those that list no effects may have any, as they run code of the program.

def LLVM_CoroAllocOp : LLVM_OneResultIntrOp<"coro.alloc"> {
  let summary = "Whether the coroutine's frame must be allocated";
  let arguments = (ins LLVM_TokenType:$id);
  let results = (outs I1:$res);
  let assemblyFormat = "$id attr-dict `:` functional-type(operands, results)";
}

def LLVM_CoroDestroyOp : LLVM_ZeroResultIntrOp<"coro.destroy"> {
  let summary = "Destroys a suspended coroutine";
  let arguments = (ins LLVM_DefaultPointer:$handle);
  let assemblyFormat = "$handle attr-dict `:` qualified(type($handle))";
}

def LLVM_CoroDoneOp : LLVM_OneResultIntrOp<"coro.done"> {
  let summary = "Whether a coroutine is at its final suspend point";
  let arguments = (ins Arg<LLVM_DefaultPointer, "", [MemRead]>:$handle);
  let results = (outs I1:$res);
  let assemblyFormat =
      "$handle attr-dict `:` functional-type(operands, results)";
}

class LLVM_CoroQueryOp<string mnem, Type result>
    : LLVM_OneResultIntrOp<"coro." # mnem, [], [], [NoMemoryEffect]> {
  let results = (outs result:$res);
  let assemblyFormat = "attr-dict `:` qualified(type($res))";
}

def LLVM_CoroFrameOp : LLVM_CoroQueryOp<"frame", LLVM_DefaultPointer> {
  let summary = "The frame of the enclosing coroutine";
}

def LLVM_CoroNoopOp : LLVM_CoroQueryOp<"noop", LLVM_DefaultPointer> {
  let summary = "A coroutine that does nothing when resumed or destroyed";
}

def LLVM_CoroIsInRampOp : LLVM_CoroQueryOp<"is_in_ramp", I1> {
  let summary = "Whether the enclosing coroutine has yet to be resumed";
}

class LLVM_CoroAwaitSuspendOp<string kind, int numResults>
    : LLVM_IntrOp<"coro.await.suspend." # kind, [], [], [], numResults> {
  let summary = "Calls the wrapper of an `await_suspend` that returns " # kind;
  let arguments = (ins LLVM_DefaultPointer:$awaiter,
                       LLVM_DefaultPointer:$handle,
                       LLVM_DefaultPointer:$wrapper);
  let assemblyFormat = "$awaiter `,` $handle `,` $wrapper attr-dict `:` "
                       "functional-type(operands, results)";
}

def LLVM_CoroAwaitSuspendVoidOp : LLVM_CoroAwaitSuspendOp<"void", 0>;
def LLVM_CoroAwaitSuspendHandleOp : LLVM_CoroAwaitSuspendOp<"handle", 0>;
def LLVM_CoroAwaitSuspendBoolOp : LLVM_CoroAwaitSuspendOp<"bool", 1> {
  let results = (outs I1:$res);
}

//===----------------------------------------------------------------------===//
// Metadata operands and asm goto
//===----------------------------------------------------------------------===//

def LLVM_MetadataType
    : Type<CPred<"::llvm::isa<::mlir::LLVM::LLVMMetadataType>($_self)">,
           "LLVM metadata type">,
      BuildableType<"$_builder.getType<::mlir::LLVM::LLVMMetadataType>()">;

def LLVM_MetadataOp : LLVM_Op<"mlir.metadata", [Pure]> {
  let summary = "Metadata, as an operand for `llvm.call_intrinsic`";
  let description = [{
    A string stands for a metadata string, an integer for that constant, an
    array for a tuple, and `distinct[N]<>` for an empty distinct tuple.

    ```mlir
    %id = llvm.mlir.metadata "_ZTS4Base"
    %is = llvm.call_intrinsic "llvm.type.test"(%vtable, %id)
        : (!llvm.ptr, !llvm.metadata) -> i1
    ```
  }];
  let arguments = (ins AnyAttr:$value);
  let results = (outs LLVM_MetadataType:$res);
  let assemblyFormat = "$value attr-dict";
  let hasVerifier = 1;
}

def LLVM_CallBrOp
    : LLVM_Op<"callbr", [AttrSizedOperandSegments, Terminator,
                         ArgAndResultAttrsOpInterface,
                         DeclareOpInterfaceMethods<BranchOpInterface>]> {
  let summary = "Inline assembly that may jump to labels";
  let description = [{
    Control falls through to the first successor, unless the assembly jumps to
    one of those in brackets. Each of these needs a `!` constraint.

    ```mlir
    %r = llvm.callbr has_side_effects "jmp ${2:l}", "=r,0,!i" (%x)
        : (i32) -> i32 to ^next [^taken(%x : i32)]
    ```
  }];
  let arguments = (ins
      Variadic<LLVM_Type>:$args,
      VariadicOfVariadic<LLVM_Type, "dest_operand_segments">:$dest_operands,
      DenseI32ArrayAttr:$dest_operand_segments,
      StrAttr:$asm_string, StrAttr:$constraints,
      UnitAttr:$has_side_effects, UnitAttr:$is_align_stack,
      UnitAttr:$is_intel_dialect,
      OptionalAttr<DictArrayAttr>:$arg_attrs,
      OptionalAttr<DictArrayAttr>:$res_attrs);
  let results = (outs Optional<LLVM_Type>:$res);
  let successors = (successor VariadicSuccessor<AnySuccessor>:$dests);
  let assemblyFormat = [{
    (`has_side_effects` $has_side_effects^)?
    (`is_align_stack` $is_align_stack^)?
    (`is_intel_dialect` $is_intel_dialect^)?
    $asm_string `,` $constraints ` ` `(` $args `)` attr-dict
    `:` functional-type($args, $res) `to`
    custom<Destinations>($dests, $dest_operands, type($dest_operands))
  }];
  let hasVerifier = 1;
}

#endif // LLVM_EXTENDED_OPS
