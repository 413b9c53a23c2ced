// RUN: mlir-opt %s --mem2reg | FileCheck %s

#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>
#group = #llvm.access_group<id = distinct[2]<>>
#root = #llvm.tbaa_root<id = "root">
#int = #llvm.tbaa_type_desc<id = "int", members = {<#root, 0>}>
#tag = #llvm.tbaa_tag<base_type = #int, access_type = #int, offset = 0>

// CHECK-LABEL: @copies_become_accesses
// CHECK: %[[V:.*]] = llvm.load %arg1 {access_groups = [#access_group], alias_scopes = [#alias_scope], alignment = 1 : i64}
// CHECK: llvm.store %[[V]], %arg0 {alignment = 1 : i64, noalias_scopes = [#alias_scope], tbaa = [#tbaa_tag]}
llvm.func @copies_become_accesses(%dst: !llvm.ptr, %src: !llvm.ptr) {
  %one = llvm.mlir.constant(1 : i32) : i32
  %slot = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  "llvm.intr.memcpy.inline"(%slot, %src) <{access_groups = [#group], alias_scopes = [#scope], isVolatile = false, len = 4}> : (!llvm.ptr, !llvm.ptr) -> ()
  "llvm.intr.memcpy.inline"(%dst, %slot) <{noalias_scopes = [#scope], tbaa = [#tag], isVolatile = false, len = 4}> : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}
