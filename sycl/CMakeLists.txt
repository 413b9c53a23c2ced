cmake_minimum_required(VERSION 3.20)
project(libsycl CXX)

find_package(Threads REQUIRED)
find_path(OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)
# Linked in, so that programs need no Boost on the machine where they run.
find_library(BOOST_CONTEXT libboost_context.a REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS lib/*.cpp)
add_library(sycl SHARED ${sources})
target_compile_features(sycl PRIVATE cxx_std_17)
target_compile_options(sycl PRIVATE
  -Wall -include ${PROJECT_SOURCE_DIR}/lib/sanitizers.h)
target_include_directories(sycl PRIVATE include ${OPENCL_INCLUDE_DIR})
target_link_libraries(sycl PRIVATE
  ${BOOST_CONTEXT} Threads::Threads ${CMAKE_DL_LIBS})
# Its threads run until the process ends, so dlclose must not unload it.
target_link_options(sycl PRIVATE LINKER:-z,nodelete LINKER:--exclude-libs,ALL)
set_target_properties(sycl PROPERTIES CXX_VISIBILITY_PRESET hidden)

install(TARGETS sycl LIBRARY DESTINATION lib)
