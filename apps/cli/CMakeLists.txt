find_package(CLI11 REQUIRED)

# The examples go into the program, so that `octosph new` needs no checkout.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${examples})
set(example_entries "")
foreach(example ${examples})
  get_filename_component(name ${example} NAME_WE)
  file(READ ${example} text)
  string(APPEND example_entries "    {\"${name}\", R\"example(${text})example\"},\n")
endforeach()
configure_file(examples.cpp.in examples.cpp @ONLY)

add_executable(octosph commands.cpp main.cpp progress_line.cpp ${CMAKE_CURRENT_BINARY_DIR}/examples.cpp)
octosph_configure(octosph)
target_include_directories(octosph PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(octosph PRIVATE OCTOSPH_VERSION="${PROJECT_VERSION}")
target_link_libraries(octosph PRIVATE octosph_io CLI11::CLI11 fmt::fmt)
