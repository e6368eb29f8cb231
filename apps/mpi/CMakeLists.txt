set(OCTOSPH_MPI AUTO CACHE STRING "Runs on several ranks: ON, OFF, or AUTO where MPI is found")

# Only the program links it, so the library and the Python module never need MPI.
add_library(octosph_mpi STATIC launch.cpp)
octosph_configure(octosph_mpi)
target_include_directories(octosph_mpi PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(octosph_mpi PUBLIC octosph_backend)

# A wheel could not bundle the MPI of its user's cluster.
if(CMAKE_CROSSCOMPILING OR WIN32 OR NOT OCTOSPH_MPI OR (OCTOSPH_MPI STREQUAL "AUTO" AND (SKBUILD OR OCTOSPH_IN_CONDA)))
  return()
endif()

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI 3.1 QUIET COMPONENTS CXX)
if(MPI_FOUND)
  target_sources(octosph_mpi PRIVATE mpi_ranks.cpp)
  target_compile_definitions(octosph_mpi PRIVATE OCTOSPH_WITH_MPI)
  target_link_libraries(octosph_mpi PRIVATE MPI::MPI_CXX)
  set(OCTOSPH_MPIEXEC ${MPIEXEC_EXECUTABLE} PARENT_SCOPE)
elseif(OCTOSPH_MPI STREQUAL "AUTO")
  message(STATUS "MPI was not found, so `octosph run` will not run on several ranks")
else()
  message(FATAL_ERROR "OCTOSPH_MPI needs MPI: install libopenmpi-dev, or conda-forge's openmpi")
endif()
