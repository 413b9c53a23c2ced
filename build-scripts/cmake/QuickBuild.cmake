# What the quick build adds to Conure.cmake. It only reads the generated Ninja
# file, and needs the same targets and optional libraries as Debian's build.

set(CMAKE_BUILD_WITH_INSTALL_RPATH ON CACHE BOOL "")
set(CMAKE_SKIP_INSTALL_RULES ON CACHE BOOL "")
set(CMAKE_SUPPRESS_REGENERATION ON CACHE BOOL "")

set(LLVM_EXPERIMENTAL_TARGETS_TO_BUILD "M68k;Xtensa" CACHE STRING "")
set(LLVM_USE_LINKER lld CACHE STRING "")
set(LLVM_USE_PERF ON CACHE BOOL "")
foreach(library FFI Z3_SOLVER)
  set(LLVM_ENABLE_${library} ON CACHE BOOL "")
endforeach()
foreach(library LIBEDIT LIBXML2 ZLIB ZSTD)
  set(LLVM_ENABLE_${library} FORCE_ON CACHE STRING "")
endforeach()

# Debian 12's own std::stable_sort draws this warning from clang.
set(CMAKE_CXX_FLAGS -Wno-deprecated-declarations CACHE STRING "")
