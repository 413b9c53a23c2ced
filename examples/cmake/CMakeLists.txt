# CC=/path/to/conure/bin/clang cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.20)
project(Steering C)

add_executable(steering main.c kernels.c)

# Say what is done to each nest, and use all cores. The list is given at the
# link too, which then brings in the thread runtime.
set(polly -fpolly=parallel,l1-cache=32K)
target_compile_options(steering PRIVATE
  -O3 ${polly} -Rpass=polly -Rpass-missed=polly)
target_link_options(steering PRIVATE ${polly})

# One file has a pipeline of its own. Editing that recompiles the file.
set_source_files_properties(kernels.c PROPERTIES
  COMPILE_OPTIONS "-fpass-pipeline=${CMAKE_CURRENT_SOURCE_DIR}/kernels.pipeline")
