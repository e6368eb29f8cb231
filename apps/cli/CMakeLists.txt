# The examples go into the program, so that `octosph new` needs no checkout.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.json ${PROJECT_SOURCE_DIR}/examples/*.asc
  ${PROJECT_SOURCE_DIR}/examples/*.obj)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
set(example_entries "")
foreach(example ${examples})
  get_filename_component(name ${example} NAME)
  file(READ ${example} text)
  string(APPEND example_entries "    {\"${name}\", R\"example(${text})example\"},\n")
endforeach()
configure_file(examples.cpp.in examples.cpp @ONLY)

add_executable(octosph commands.cpp export_command.cpp main.cpp
  progress_line.cpp ${CMAKE_CURRENT_BINARY_DIR}/examples.cpp)
octosph_configure(octosph)
octosph_optimise_lightly(octosph)
target_include_directories(octosph PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(octosph PRIVATE OCTOSPH_VERSION="${PROJECT_VERSION}")
target_link_libraries(octosph PRIVATE octosph_run octosph_mpi octosph_viewer CLI11::CLI11 fmt::fmt)

# `octosph export` hands over to the Python package: this build's own, or else one that python3 finds.
if(OCTOSPH_PYTHON AND NOT SKBUILD)
  set(python OCTOSPH_PYTHON_PROGRAM="${Python_EXECUTABLE}" OCTOSPH_PYTHON_PATH="${PROJECT_BINARY_DIR}/python")
else()
  set(python OCTOSPH_PYTHON_PROGRAM="python3" OCTOSPH_PYTHON_PATH="")
endif()
set_source_files_properties(export_command.cpp PROPERTIES COMPILE_DEFINITIONS "${python}")

if(MSVC)
  target_sources(octosph PRIVATE octosph.manifest)
elseif(WIN32)
  enable_language(RC)
  target_sources(octosph PRIVATE octosph.rc)
  set_source_files_properties(octosph.rc PROPERTIES OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/octosph.manifest)
endif()
