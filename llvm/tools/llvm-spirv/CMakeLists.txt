# CONURE_SPIRV_TRANSLATOR is the path of libLLVMSPIRVLib, which links to libLLVM.
if(NOT CONURE_SPIRV_TRANSLATOR)
  return()
endif()

set(LLVM_LINK_COMPONENTS BitWriter Core IRReader MC SPIRV Support Target TargetParser)
add_llvm_tool(llvm-spirv llvm-spirv.cpp)
target_link_libraries(llvm-spirv PRIVATE ${CONURE_SPIRV_TRANSLATOR})
