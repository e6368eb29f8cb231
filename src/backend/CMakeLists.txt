octosph_library(backend
  SOURCES backends.cpp cpu/cpu_device.cpp cpu/pair_loops.cpp cpu/plain_loops.cpp cpu/radix_sort.cpp cpu/search.cpp
  LINK octosph_core octosph_render hwy::hwy OpenMP::OpenMP_CXX)
# Highway includes a file once for each instruction set.
set_target_properties(octosph_backend PROPERTIES UNITY_BUILD OFF)
# `real` wraps a vector in a struct, which rules out those of no fixed size. The other two would add only build time.
target_compile_definitions(octosph_backend PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3|HWY_AVX3_DL)")
target_compile_options(octosph_backend PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-ffp-contract=fast;-Wno-psabi>")

if(CMAKE_CUDA_COMPILER AND OCTOSPH_CUDA)
  octosph_library(cuda SOURCES cuda/cuda_device.cu cuda/loops.cu cuda/painter.cu cuda/porter.cu cuda/search.cu)
  set_target_properties(octosph_cuda PROPERTIES CUDA_RUNTIME_LIBRARY Static UNITY_BUILD OFF)
  # Divisions and roots need not round exactly: no result is promised to match another back end's bit for bit.
  # Flushing subnormals would cost an instruction for every saturate.
  target_compile_options(octosph_cuda PRIVATE --expt-relaxed-constexpr --prec-div=false --prec-sqrt=false -lineinfo)
  # By name, for programs that link the installed library and have no CUDA code of their own.
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(octosph_cuda PRIVATE CUDA::cudart_static)
  target_link_libraries(octosph_backend PUBLIC octosph_cuda)
  set_property(SOURCE backends.cpp APPEND PROPERTY COMPILE_DEFINITIONS OCTOSPH_WITH_CUDA)
endif()

set(OCTOSPH_D3D11_TOOLCHAIN "" CACHE PATH "A folder made by tools/d3d11-toolchain, to build the Direct3D 11 back end")
if(WIN32 OR OCTOSPH_D3D11_TOOLCHAIN)
  include(${PROJECT_SOURCE_DIR}/cmake/shaders.cmake)
  octosph_library(d3d11
    SOURCES d3d11/api.cpp d3d11/buffers.cpp d3d11/d3d11_device.cpp d3d11/pipeline.cpp d3d11/render_target.cpp
    LINK octosph_core ${CMAKE_DL_LIBS})
  octosph_embed_shaders(octosph_d3d11)
  if(WIN32)
    target_link_libraries(octosph_d3d11 PUBLIC d3d11)
  else()
    target_include_directories(octosph_d3d11 SYSTEM PRIVATE ${OCTOSPH_D3D11_TOOLCHAIN}/root/usr/include/dxvk)
  endif()
  target_link_libraries(octosph_backend PUBLIC octosph_d3d11)
  set_property(SOURCE backends.cpp APPEND PROPERTY COMPILE_DEFINITIONS OCTOSPH_WITH_D3D11)
endif()
