cmake_minimum_required(VERSION 3.20)
project(FillPattern LANGUAGES C CXX)

find_package(MLIR REQUIRED CONFIG)

add_executable(fill-pattern FillPattern.cpp)
target_compile_features(fill-pattern PRIVATE cxx_std_17)
target_include_directories(fill-pattern SYSTEM PRIVATE
  ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(fill-pattern PRIVATE MLIR LLVM)
