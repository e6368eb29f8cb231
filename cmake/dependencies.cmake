# Finds the libraries. A cross-build takes those that it lacks, and that work as headers alone, from the build machine.

# Sets `result` to a folder that holds only a link to the build machine's include folder `name`. Its parent, which has
# another C library's headers, must stay off the include path.
function(octosph_borrow_headers result name header)
  find_path(OCTOSPH_HOST_${name} ${name}/${header} PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(folder ${PROJECT_BINARY_DIR}/host-headers/${name})
  file(MAKE_DIRECTORY ${folder})
  file(CREATE_LINK ${OCTOSPH_HOST_${name}}/${name} ${folder}/${name} SYMBOLIC)
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

# octosph_find(PACKAGE [VERSION] HEADER FOLDER FILE [DEFINE ...] [OPTIONS ...]) gives the target PACKAGE::PACKAGE.
# DEFINE and OPTIONS apply only if the headers are borrowed.
function(octosph_find package)
  cmake_parse_arguments(arg "" "" "HEADER;DEFINE;OPTIONS" ${ARGN})
  if(NOT CMAKE_CROSSCOMPILING)
    find_package(${package} ${arg_UNPARSED_ARGUMENTS} REQUIRED)
    return()
  endif()
  find_package(${package} ${arg_UNPARSED_ARGUMENTS} QUIET)
  if(NOT ${package}_FOUND)
    octosph_borrow_headers(folder ${arg_HEADER})
    add_library(${package}::${package} INTERFACE IMPORTED)
    target_include_directories(${package}::${package} INTERFACE ${folder})
    target_compile_definitions(${package}::${package} INTERFACE ${arg_DEFINE})
    target_compile_options(${package}::${package} INTERFACE ${arg_OPTIONS})
  endif()
endfunction()

octosph_find(fmt HEADER fmt format.h DEFINE FMT_HEADER_ONLY)
octosph_find(nlohmann_json 3.10 HEADER nlohmann json.hpp)
octosph_find(CLI11 HEADER CLI CLI.hpp)
# Choosing instructions at run time needs Highway's library. SSE4 is the widest that is safe: MinGW does not align the
# stack for AVX.
octosph_find(hwy HEADER hwy highway.h DEFINE HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES OPTIONS -msse4.2)

find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb)
if(NOT STB_INCLUDE_DIR)
  octosph_borrow_headers(stb_parent stb stb_truetype.h)
  set(STB_INCLUDE_DIR ${stb_parent}/stb)
endif()

find_path(RAPIDXML_INCLUDE_DIR rapidxml.hpp PATH_SUFFIXES rapidxml)
if(NOT RAPIDXML_INCLUDE_DIR)
  octosph_borrow_headers(rapidxml_parent rapidxml rapidxml.hpp)
  set(RAPIDXML_INCLUDE_DIR ${rapidxml_parent}/rapidxml)
endif()

if(MINGW AND CMAKE_EXE_LINKER_FLAGS MATCHES "-static( |$)")
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)  # Or a DLL's import library would be found first.
endif()
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

option(OCTOSPH_MESH_FILES "Read OBJ, STL and PLY files, which needs Assimp" ON)
if(OCTOSPH_MESH_FILES)
  find_package(assimp REQUIRED)
endif()
