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
