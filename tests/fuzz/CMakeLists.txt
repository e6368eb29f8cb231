# octosph_fuzzer(NAME LIBRARY [SOURCE...]) makes NAME_fuzzer of NAME.cpp. `./run fuzz` starts it from seeds/NAME.
function(octosph_fuzzer name library)
  if(OCTOSPH_FUZZ)
    add_executable(${name}_fuzzer ${name}.cpp ${ARGN})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name}_fuzzer)
  else()
    # Never built. It tells clang-tidy how to compile the files.
    add_library(${name}_fuzzer OBJECT EXCLUDE_FROM_ALL ${name}.cpp ${ARGN})
  endif()
  octosph_configure(${name}_fuzzer)
  target_include_directories(${name}_fuzzer PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${name}_fuzzer PRIVATE OCTOSPH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_fuzzer PRIVATE ${library})
endfunction()

add_custom_target(fuzzers)

octosph_fuzzer(bgeo octosph_models)
octosph_fuzzer(importer "octosph_import;nlohmann_json::nlohmann_json" json_mutator.cpp)
octosph_fuzzer(motion octosph_scene)
octosph_fuzzer(points octosph_models)
octosph_fuzzer(scene octosph_scene json_mutator.cpp)
