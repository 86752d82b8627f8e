# Each NAME_fuzzer.cc is a libFuzzer harness, built as fuzz/NAME_fuzzer.
file(GLOB harnesses CONFIGURE_DEPENDS *_fuzzer.cc)
foreach(source IN LISTS harnesses)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE misfold_embed ${MISFOLD_FUZZING_ENGINE})
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzz)
endforeach()
misfold_script_test(${CMAKE_CURRENT_SOURCE_DIR}/harness_test.py)
