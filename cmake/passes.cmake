# Compiles the passes of a folder for each back end. src/core/shared.h describes the kinds of pass.
set(OCTOSPH_D3D11_TOOLCHAIN "" CACHE PATH "A folder made by tools/d3d11-toolchain, to build the Direct3D 11 back end")
set(OCTOSPH_SHADER_DIR ${PROJECT_BINARY_DIR}/shaders CACHE PATH "Where compiled shaders are kept and reused")

set(OCTOSPH_WITH_CUDA OFF)
if(CMAKE_CUDA_COMPILER AND OCTOSPH_CUDA)
  set(OCTOSPH_WITH_CUDA ON)
  find_package(CUDAToolkit REQUIRED)
endif()

set(OCTOSPH_WITH_D3D11 OFF)
if(WIN32 OR OCTOSPH_D3D11_TOOLCHAIN)
  set(OCTOSPH_WITH_D3D11 ON)
  if(OCTOSPH_D3D11_TOOLCHAIN)
    set(OCTOSPH_HLSL_COMPILER ${OCTOSPH_D3D11_TOOLCHAIN}/bin/hlsl)
  else()
    find_program(OCTOSPH_FXC fxc REQUIRED)
    set(OCTOSPH_HLSL_COMPILER ${OCTOSPH_FXC})
  endif()
  file(MAKE_DIRECTORY ${OCTOSPH_SHADER_DIR})
  file(GLOB_RECURSE OCTOSPH_SHADER_INPUTS CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/src/*.h ${PROJECT_SOURCE_DIR}/src/*.hlsl)
endif()

# For a target with loops for the CPU.
function(octosph_use_highway target)
  target_link_libraries(${target} PUBLIC hwy::hwy)
  # Highway includes a file once for each instruction set.
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  # `real` wraps a vector in a struct, which rules out those of no fixed size. The other two would add only build time.
  target_compile_definitions(${target} PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3|HWY_AVX3_DL)")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-ffp-contract=fast;-Wno-psabi>")
endfunction()

# For a target with kernels.
function(octosph_use_cuda target)
  set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Static UNITY_BUILD OFF)
  # Divisions and roots need not round exactly: no result is promised to match another back end's bit for bit.
  # Flushing subnormals would cost an instruction for every saturate.
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--prec-div=false;--prec-sqrt=false;-lineinfo>")
  # By name, for programs that link the installed library and have no CUDA code of their own.
  target_link_libraries(${target} PRIVATE CUDA::cudart_static)
endfunction()

# Compiles an entry point of `source`, a path under src/. Sets `result` to C++ that gives its `const Shader*`.
function(octosph_shader target source profile entry result)
  set(script ${PROJECT_SOURCE_DIR}/cmake/compile_shader.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/shaders/${source}.${entry}.inc)
  add_custom_command(OUTPUT ${output} DEPENDS ${script} ${OCTOSPH_SHADER_INPUTS} VERBATIM
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/src COMMENT "Compiling shader ${source}"
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${source} -DPROFILE=${profile} -DENTRY=${entry}
            -DCOMPILER=${OCTOSPH_HLSL_COMPILER} -DKEPT=${OCTOSPH_SHADER_DIR} -DOUTPUT=${output} -P ${script})
  target_sources(${target} PRIVATE ${output})
  set(${result} "\n#include \"shaders/${source}.${entry}.inc\"\n" PARENT_SCOPE)
endfunction()

# Adds a source file to the target, made from a template in cmake/passes and the caller's variables.
function(octosph_generate target template file)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/passes/${template}.in ${file} @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${file})
endfunction()

# octosph_passes(NAME NAMESPACE ... [SHADERS_ONLY] [FAST_MATH HEADER...]) finds the passes in the headers in and under
# this folder, compiles them into the library octosph_NAME_passes, and links octosph_NAME to that.
#   NAMESPACE     where the passes are declared
#   SHADERS_ONLY  leaves out the CPU and CUDA
#   FAST_MATH     headers whose passes the CPU need not round as written
function(octosph_passes name)
  cmake_parse_arguments(arg "SHADERS_ONLY" "NAMESPACE" "FAST_MATH" ${ARGN})
  set(target octosph_${name}_passes)
  add_library(${target} STATIC)
  octosph_configure(${target})
  octosph_use_highway(${target})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PUBLIC octosph_core)
  target_link_libraries(octosph_${name} PUBLIC ${target})
  set_property(GLOBAL APPEND PROPERTY OCTOSPH_LIBRARIES ${target})

  file(GLOB_RECURSE headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_SOURCE_DIR})
  set(pattern "^(PAIR_|TEAM_|NATIVE_|RENDER_)?PASS\\(([A-Za-z0-9]+)\\)")
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    if(text MATCHES "PASS\\(([A-Za-z0-9]+)\\).*SCHEDULE\\(BATCHED\\)")
      list(APPEND batched ${arg_NAMESPACE}::${CMAKE_MATCH_1})
    endif()
  endforeach()
  foreach(header IN LISTS headers)
    file(STRINGS ${header} openings REGEX "${pattern}")
    foreach(opening IN LISTS openings)
      string(REGEX MATCH "${pattern}" _ "${opening}")
      octosph_add_pass(${folder}/${header} "${CMAKE_MATCH_1}PASS" ${CMAKE_MATCH_2})
    endforeach()
  endforeach()

  foreach(group plain pair fast_math cuda)
    list(REMOVE_DUPLICATES ${group}_includes)
    list(JOIN ${group}_includes "\n" includes)
    set(definitions "${${group}_definitions}")
    if(NOT includes)
      continue()
    elseif(group STREQUAL "cuda")
      octosph_generate(${target} kernels.cu kernels.cu)
      octosph_use_cuda(${target})
    elseif(group STREQUAL "pair")
      octosph_generate(${target} pair_loops.cpp pair_loops.cpp)
    else()
      octosph_generate(${target} loops.cpp ${group}_loops.cpp)
    endif()
  endforeach()
  # The compiler would pack two of a particle's three axes into a vector, and then fuse other products and sums than it
  # does for the third. Results would change with how a record happens to be stored.
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/pair_loops.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CXX_COMPILER_ID:GNU,Clang>:-fno-tree-slp-vectorize>")
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/fast_math_loops.cpp PROPERTIES COMPILE_OPTIONS
    "$<$<CXX_COMPILER_ID:GNU,Clang>:-fno-trapping-math;-fno-signed-zeros;-freciprocal-math;-fassociative-math>")
endfunction()

# For octosph_passes: adds a pass to the includes and definitions of the files that will hold it.
macro(octosph_add_pass path opener pass)
  set(kind plain)
  set(group plain)
  if("${opener}" STREQUAL "RENDER_PASS")
    set(kind render)
  elseif("${opener}" STREQUAL "TEAM_PASS")
    set(kind team)
  endif()
  if(header IN_LIST arg_FAST_MATH)
    set(group fast_math)
  endif()
  set(cpu "${kind}_loop<${pass}>()")
  if("${opener}" STREQUAL "PAIR_PASS")
    set(kind pair)
    set(group pair)
    set(cpu "HWY_DYNAMIC_DISPATCH(loop_of_${pass})()")
    string(APPEND wide_loops "CpuLoop loop_of_${pass}() { return pair_loop<${pass}>(); }\n")
    string(APPEND pair_definitions "HWY_EXPORT(loop_of_${pass});\n")
  endif()

  set(cuda nullptr)
  if(arg_SHADERS_ONLY)
    set(cpu "{}")
  elseif(OCTOSPH_WITH_CUDA)
    set(cuda "${kind}_kernel<${arg_NAMESPACE}::${pass}>()")
    if("${arg_NAMESPACE}::${pass}" IN_LIST batched)
      list(JOIN batched ", " all_batched)
      set(cuda "batched_kernel<${arg_NAMESPACE}::${pass}, ${all_batched}>()")
    endif()
    list(APPEND cuda_includes "#include \"${path}\"")
    string(APPEND cuda_definitions "template const CudaKernel* ${cuda};\n")
  endif()

  set(shader nullptr)
  if(OCTOSPH_WITH_D3D11 AND "${opener}" MATCHES "^(PAIR_|TEAM_)?PASS$")
    octosph_shader(${target} ${path} cs_5_0 main shader)
  endif()

  list(APPEND ${group}_includes "#include \"${path}\"")
  string(APPEND ${group}_definitions "const Kernels& kernels_of(const ${pass}& /*pass*/) {\n"
    "  static const Kernels kernels{.cpu = ${cpu}, .cuda = ${cuda}, .d3d11 = ${shader}};\n  return kernels;\n}\n")
endmacro()
