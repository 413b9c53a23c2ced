# Builds what OpenMP offloading needs against an installed LLVM: libomptarget
# with the host and CUDA plug-ins, and the NVPTX device runtime. The compiler
# must be a clang of the same version.
cmake_minimum_required(VERSION 3.20)
project(OffloadRuntimes C CXX)

get_filename_component(root ../.. ABSOLUTE)
get_filename_component(tools ${CMAKE_CXX_COMPILER} DIRECTORY)

# Debian's patches call this in offload/, but define it only in openmp/.
function(add_runtimes_build_depends_if_needed)
endfunction()

# LLVM's headers use what libstdc++ 12 deprecates.
add_compile_options(-Wno-deprecated-declarations)
set(OPENMP_STANDALONE_BUILD TRUE)
set(OFFLOAD_INCLUDE_TESTS OFF CACHE BOOL "")
set(LIBOMPTARGET_PLUGINS_TO_BUILD "cuda;host" CACHE STRING "")
set(LLVM_HAVE_LINK_VERSION_SCRIPT ON)
# Debian's libffi.a is not position-independent.
set(FFI_STATIC_LIBRARIES "" CACHE FILEPATH "" FORCE)
add_subdirectory(.. offload EXCLUDE_FROM_ALL)
target_link_options(omptarget PRIVATE -Wl,-z,defs -Wl,-z,nodelete)

# Parsing LLVM's headers is most of the work, so compile together the files
# whose names do not clash.
set_target_properties(PluginCommon offload-tblgen PROPERTIES
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
set_source_files_properties(../tools/offload-tblgen/PrintGen.cpp
  TARGET_DIRECTORY offload-tblgen PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(offload-tblgen PRIVATE -O0)

# openmp/device/CMakeLists.txt needs a whole CMake project that targets the GPU.
set(triple nvptx64-nvidia-cuda)
set(device ${root}/openmp/device)
file(GLOB sources CONFIGURE_DEPENDS ${device}/src/*.cpp)
list(FILTER sources EXCLUDE REGEX "Stub[.]cpp$")
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${source} DEPFILE ${name}.d
    COMMAND ${CMAKE_CXX_COMPILER} --no-default-config --target=${triple}
      --cuda-feature=+ptx63 -std=c++17 -O2 -flto -fvisibility=hidden -nogpulib
      -nostdlibinc -fno-rtti -fno-exceptions -fconvergent-functions
      -Wno-unknown-cuda-version -mllvm -vectorize-slp=false
      -DSHARED_SCRATCHPAD_SIZE=512 -I${device}/include -I${root}/libc
      -I${root}/offload/include -MD -MF ${name}.d -c ${source} -o ${name}.bc
    VERBATIM)
  list(APPEND modules ${name}.bc)
endforeach()
add_custom_command(OUTPUT libomptarget-nvptx.bc libompdevice.a DEPENDS ${modules}
  COMMAND ${tools}/llvm-link ${modules} -o libomptarget-nvptx.bc
  COMMAND ${tools}/llvm-ar rcs libompdevice.a libomptarget-nvptx.bc
  VERBATIM)

add_custom_target(offload-runtimes ALL DEPENDS omptarget libompdevice.a)
install(TARGETS omptarget DESTINATION lib)
install(FILES ${PROJECT_BINARY_DIR}/libomptarget-nvptx.bc
  ${PROJECT_BINARY_DIR}/libompdevice.a
  DESTINATION lib/${triple})
