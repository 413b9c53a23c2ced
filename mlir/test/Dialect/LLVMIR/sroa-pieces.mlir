// RUN: mlir-opt %s --sroa --split-input-file | FileCheck %s

// An intrinsic keeps its kind and its attributes. Its alignment follows the
// offset, and the promise of how far it may be dereferenced is taken back.

#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#group = #llvm.access_group<id = distinct[2]<>>

// CHECK-LABEL: @split_copy
// CHECK-SAME: (%[[DST:.*]]: !llvm.ptr)
// CHECK-DAG: %[[A:.*]] = llvm.alloca %{{.*}} x i32 {alignment = 16 : i64}
// CHECK-DAG: %[[B:.*]] = llvm.alloca %{{.*}} x f32 :
// CHECK: "llvm.intr.memcpy.inline"(%{{.*}}, %[[A]])
// CHECK-SAME: access_groups = [#access_group], alias_scopes = [#alias_scope], arg_attrs = [{llvm.align = 8 : i64}, {llvm.align = 16 : i64}]
// CHECK: %[[FIELD:.*]] = llvm.getelementptr %[[DST]][0, 1]
// CHECK: "llvm.intr.memcpy.inline"(%[[FIELD]], %[[B]])
// CHECK-SAME: access_groups = [#access_group], alias_scopes = [#alias_scope], arg_attrs = [{llvm.align = 4 : i64}, {llvm.align = 4 : i64}]
llvm.func @split_copy(%dst: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i32, f32)> {alignment = 16} : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%dst, %slot) <{access_groups = [#group], alias_scopes = [#scope], arg_attrs = [{llvm.align = 8, llvm.dereferenceable = 8}, {llvm.align = 16}], isVolatile = false, len = 8}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// -----

// CHECK-LABEL: @address_spaces
// CHECK: %[[PIECE:.*]] = llvm.alloca %{{.*}} x i32 : (i32) -> !llvm.ptr<5>
// CHECK: %[[FIELD:.*]] = llvm.getelementptr {{.*}} -> !llvm.ptr<1>
// CHECK: "llvm.intr.memcpy.inline"(%[[PIECE]], %[[FIELD]])
llvm.func @address_spaces(%src: !llvm.ptr<1>) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<2 x i32> : (i32) -> !llvm.ptr<5>
  "llvm.intr.memcpy.inline"(%slot, %src) <{isVolatile = false, len = 8}> : (!llvm.ptr<5>, !llvm.ptr<1>) -> ()
  %second = llvm.getelementptr %slot[0, %one] : (!llvm.ptr<5>, i32) -> !llvm.ptr<5>, !llvm.array<2 x i32>
  %v = llvm.load %second : !llvm.ptr<5> -> i32
  llvm.return %v : i32
}

// -----

// The bulk of a large slot stays in memory, with its lifetime markers.

// CHECK-LABEL: @large_remainder
// CHECK: %[[REST:.*]] = llvm.alloca %{{.*}} x !llvm.array<3996 x i8> {alignment = 4 : i64}
// CHECK: llvm.intr.lifetime.start %[[REST]]
// CHECK: "llvm.intr.experimental.memset.pattern"(%[[REST]],
// CHECK: "llvm.intr.memcpy.inline"(%{{.*}}, %[[REST]]) <{isVolatile = false, len = 3996 : i64}>
llvm.func @large_remainder(%dst: !llvm.ptr, %v: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %count = llvm.mlir.constant(1000 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<1000 x i32> : (i32) -> !llvm.ptr
  llvm.intr.lifetime.start %slot : !llvm.ptr
  "llvm.intr.experimental.memset.pattern"(%slot, %v, %count) <{isVolatile = false}> : (!llvm.ptr, i32, i32) -> ()
  llvm.store %one, %slot : i32, !llvm.ptr
  "llvm.intr.memcpy.inline"(%dst, %slot) <{isVolatile = false, len = 4000}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// -----

// CHECK-LABEL: @field_address_escapes
// CHECK: llvm.alloca %{{.*}} x !llvm.struct<(i64, i64, i64)>
llvm.func @field_address_escapes(%out: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i64, i64, i64)> : (i32) -> !llvm.ptr
  %field = llvm.getelementptr %slot[8] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %field, %out : !llvm.ptr, !llvm.ptr
  llvm.return
}

// -----

// CHECK-LABEL: @volatile_pattern
// CHECK: %[[SLOT:.*]] = llvm.alloca %{{.*}} x !llvm.array<2 x i32>
// CHECK: "llvm.intr.experimental.memset.pattern"(%[[SLOT]], {{.*}}isVolatile = true
llvm.func @volatile_pattern(%v: i32) -> i32 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.array<2 x i32> : (i32) -> !llvm.ptr
  "llvm.intr.experimental.memset.pattern"(%slot, %v, %one) <{isVolatile = true}> : (!llvm.ptr, i32, i32) -> ()
  %first = llvm.load %slot : !llvm.ptr -> i32
  llvm.return %first : i32
}

// -----

#file = #llvm.di_file<"pair.c" in "">
#function = #llvm.di_subprogram<scope = #file, name = "f">
#pair = #llvm.di_composite_type<tag = DW_TAG_structure_type, name = "pair", sizeInBits = 64>
#variable = #llvm.di_local_variable<scope = #function, name = "p", type = #pair>

// CHECK-LABEL: @debug_fragments
// CHECK: %[[PIECE:.*]] = llvm.alloca %{{.*}} x i32
// CHECK: llvm.intr.dbg.declare {{.*}}DW_OP_LLVM_fragment(32, 32){{.*}} = %[[PIECE]]
llvm.func @debug_fragments(%v: i32) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x !llvm.struct<(i32, i32)> : (i32) -> !llvm.ptr
  llvm.intr.dbg.declare #variable = %slot : !llvm.ptr
  %second = llvm.getelementptr %slot[4] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.store %v, %second : i32, !llvm.ptr
  llvm.return
}

// -----

// Shifting a buffer through another must not peel both byte by byte.

// CHECK-LABEL: @shifted_buffers
// CHECK-COUNT-4: llvm.alloca
// CHECK-NOT: llvm.alloca
llvm.func @shifted_buffers() -> i8 {
  %one = llvm.mlir.constant(1 : i32) : i32
  %buffer = llvm.alloca %one x !llvm.array<1000 x i8> : (i32) -> !llvm.ptr
  %spare = llvm.alloca %one x !llvm.array<1000 x i8> : (i32) -> !llvm.ptr
  %rest = llvm.getelementptr %buffer[1] : (!llvm.ptr) -> !llvm.ptr, i8
  "llvm.intr.memcpy.inline"(%spare, %rest) <{isVolatile = false, len = 999}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.intr.memcpy.inline"(%buffer, %spare) <{isVolatile = false, len = 999}> : (!llvm.ptr, !llvm.ptr) -> ()
  %first = llvm.load %buffer : !llvm.ptr -> i8
  llvm.return %first : i8
}
