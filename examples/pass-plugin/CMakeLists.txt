# cmake -B build --toolchain /path/to/conure/share/conure/toolchain.cmake
cmake_minimum_required(VERSION 3.20)
project(CountLoops C CXX)

find_package(LLVM REQUIRED CONFIG)

add_library(CountLoops MODULE CountLoops.cpp)
set_target_properties(CountLoops PROPERTIES PREFIX "")
target_compile_features(CountLoops PRIVATE cxx_std_17)
target_include_directories(CountLoops SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
