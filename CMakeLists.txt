cmake_minimum_required(VERSION 3.22)
project(octosph VERSION 0.1.0 LANGUAGES CXX)

option(OCTOSPH_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

include(cmake/targets.cmake)
include(cmake/cuda.cmake)

find_package(fmt REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)

foreach(folder core scene geometry tree sph render backend simulation io)
  add_subdirectory(src/${folder})
endforeach()
add_subdirectory(apps/cli)

if(OCTOSPH_TESTS)
  enable_testing()
  find_package(GTest REQUIRED)
  include(GoogleTest)
  foreach(folder scene geometry walls tree render simulation io)
    add_subdirectory(tests/${folder})
  endforeach()
  add_subdirectory(bench)
endif()
