if(NOT OCTOSPH_MPIEXEC)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ranks_test ${sources})
octosph_configure(ranks_test)
octosph_optimise_lightly(ranks_test)
target_include_directories(ranks_test PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(ranks_test PRIVATE OCTOSPH_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(ranks_test PRIVATE octosph_run octosph_mpi GTest::gmock)

# A waiting rank has to give up its core, since there may be more ranks than cores.
set(environment OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
foreach(count 2 3 7)
  add_test(NAME ranks_${count} COMMAND ${OCTOSPH_MPIEXEC} -n ${count} $<TARGET_FILE:ranks_test>)
  set_tests_properties(ranks_${count} PROPERTIES ENVIRONMENT "${environment}" PROCESSORS 2 LABELS slow)
endforeach()
