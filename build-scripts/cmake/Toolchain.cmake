# Builds a project with the Conure that this file is in:
#   cmake --toolchain PREFIX/share/conure/toolchain.cmake

get_filename_component(CONURE_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(CMAKE_C_COMPILER "${CONURE_PREFIX}/bin/clang")
set(CMAKE_CXX_COMPILER "${CONURE_PREFIX}/bin/clang++")

# For find_package(LLVM), and for Clang and MLIR. The prefix itself would also
# put the toolchain's programs and libraries ahead of the system's.
list(PREPEND CMAKE_PREFIX_PATH "${CONURE_PREFIX}/lib/cmake")
