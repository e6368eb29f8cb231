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

# With conda's compiler, the libraries are the environment's, and must not be mixed with the system's.
if(DEFINED ENV{CONDA_PREFIX})
  set(conda_prefix "$ENV{CONDA_PREFIX}")
  cmake_path(IS_PREFIX conda_prefix "${CMAKE_CXX_COMPILER}" OCTOSPH_IN_CONDA)
endif()

set(missing_libraries "")
macro(octosph_need is_found name debian conda)
  if(NOT ${is_found})
    list(APPEND missing_libraries "${name}")
    string(APPEND missing_from_debian " ${debian}")
    string(APPEND missing_from_conda " ${conda}")
  endif()
endmacro()

# octosph_find(PACKAGE [VERSION] HEADER FOLDER FILE [DEFINE ...] [OPTIONS ...]) gives the target PACKAGE::PACKAGE.
# DEFINE and OPTIONS apply only if the headers are borrowed.
function(octosph_find package)
  cmake_parse_arguments(arg "" "" "HEADER;DEFINE;OPTIONS" ${ARGN})
  find_package(${package} ${arg_UNPARSED_ARGUMENTS} QUIET)
  set(${package}_FOUND ${${package}_FOUND} PARENT_SCOPE)
  if(CMAKE_CROSSCOMPILING AND NOT ${package}_FOUND)
    set(${package}_FOUND TRUE PARENT_SCOPE)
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
if(CMAKE_CROSSCOMPILING AND NOT STB_INCLUDE_DIR)
  octosph_borrow_headers(stb_parent stb stb_truetype.h)
  set(STB_INCLUDE_DIR ${stb_parent}/stb)
elseif(NOT STB_INCLUDE_DIR)
  # conda-forge has it only as a copy within Dear ImGui.
  find_file(OCTOSPH_COPY_OF_STB imstb_truetype.h)
  if(OCTOSPH_COPY_OF_STB)
    file(CONFIGURE OUTPUT copies/stb_truetype.h CONTENT "#include \"${OCTOSPH_COPY_OF_STB}\"\n")
    set(STB_INCLUDE_DIR ${PROJECT_BINARY_DIR}/copies)
  endif()
endif()

if(CMAKE_CROSSCOMPILING)
  # Debian builds no XML library for MinGW, and its package of pugixml lacks the file that the header-only mode needs.
  find_path(OCTOSPH_PUGIXML_SOURCE pugixml.cpp DOC "The folder of pugixml's sources" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  add_library(pugixml::pugixml INTERFACE IMPORTED)
  target_include_directories(pugixml::pugixml INTERFACE ${OCTOSPH_PUGIXML_SOURCE})
  target_compile_definitions(pugixml::pugixml INTERFACE PUGIXML_HEADER_ONLY)
else()
  find_package(pugixml 1.11 QUIET)
  octosph_need(pugixml_FOUND pugixml libpugixml-dev pugixml)
endif()

if(MINGW AND CMAKE_EXE_LINKER_FLAGS MATCHES "-static( |$)")
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a)  # Or a DLL's import library would be found first.
endif()
find_package(OpenMP COMPONENTS CXX)
find_package(Threads REQUIRED)
find_package(ZLIB)
find_package(TIFF 4.5 QUIET)

find_file(OCTOSPH_FONT NAMES DejaVuSans.ttf
  PATHS /usr/share/fonts ${CMAKE_PREFIX_PATH} ENV CONDA_PREFIX
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF fonts
  DOC "The TrueType font for legends" NO_CMAKE_FIND_ROOT_PATH)

if(OCTOSPH_PYTHON)
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
  octosph_need(Python_FOUND "Python's headers" python3-dev python)
endif()

octosph_need(fmt_FOUND fmt libfmt-dev fmt)
octosph_need(nlohmann_json_FOUND nlohmann-json nlohmann-json3-dev nlohmann_json)
octosph_need(CLI11_FOUND CLI11 libcli11-dev cli11)
octosph_need(hwy_FOUND Highway libhwy-dev libhwy)
octosph_need(STB_INCLUDE_DIR stb libstb-dev imgui)
octosph_need(OpenMP_FOUND OpenMP libomp-dev llvm-openmp)
octosph_need(ZLIB_FOUND zlib zlib1g-dev zlib)
octosph_need(OCTOSPH_FONT "DejaVu Sans (or set OCTOSPH_FONT)" fonts-dejavu-core font-ttf-dejavu-sans-mono)
if(missing_libraries)
  list(JOIN missing_libraries ", " names)
  message(FATAL_ERROR "OctoSPH cannot be built without ${names}. Run one of these, and try again:\n"
    "  sudo apt-get install${missing_from_debian}\n  conda install -c conda-forge${missing_from_conda}\n")
endif()
