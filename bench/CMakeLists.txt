find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(octosph_bench
  clouds.cpp
  costs.cpp
  main.cpp
  measure.cpp
)
octosph_configure(octosph_bench)
target_link_libraries(octosph_bench PRIVATE octosph_simulation CLI11::CLI11 nlohmann_json::nlohmann_json)

foreach(file ${PROJECT_SOURCE_DIR}/examples/speed_dam_break.json ${CMAKE_CURRENT_SOURCE_DIR}/splishsplash_dam_break.py)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} ${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)
target_sources(octosph_bench PRIVATE
  ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp output_overhead.cpp parallel_efficiency.cpp splishsplash.cpp)
target_include_directories(octosph_bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(octosph_bench PRIVATE octosph_io)
