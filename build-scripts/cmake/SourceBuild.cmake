# What the build from source adds to Conure.cmake.

# As in the quick build, so that both give the same objects.
set(LLVM_HOST_TRIPLE x86_64-pc-linux-gnu CACHE STRING "")
# For LLVMgold.so, which is built if the system has binutils' plugin-api.h.
set(LLVM_BINUTILS_INCDIR /usr/include CACHE PATH "")

# Installing then copies only what has changed.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON CACHE BOOL "")
set(CMAKE_INSTALL_MESSAGE NEVER CACHE STRING "")
