# Each library depends only on those above it.
misfold_library(support absl::flat_hash_map absl::flat_hash_set absl::statusor absl::strings
                absl::str_format absl::time Threads::Threads)
target_link_libraries(misfold_support PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
misfold_library(value misfold_support)
target_link_libraries(misfold_value PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen>)
misfold_library(ir misfold_value)
misfold_library(ops misfold_ir)
misfold_library(hlo misfold_ops)
misfold_library(interp misfold_ops)
misfold_library(onnx misfold_interp)
target_link_libraries(misfold_onnx PRIVATE onnx)
misfold_library(oracle misfold_interp)
misfold_library(targets misfold_hlo misfold_onnx misfold_oracle)
misfold_library(gen misfold_ops)
misfold_library(check misfold_gen misfold_targets)
misfold_library(reduce misfold_check)
misfold_library(findings misfold_reduce)
target_link_libraries(misfold_findings PRIVATE zip)
misfold_library(campaign misfold_findings)
misfold_library(report misfold_campaign)
misfold_library(export misfold_report)
misfold_library(embed misfold_export)
misfold_library(cli misfold_export)
if(MISFOLD_TESTS)
  # One program, so that GoogleTest's headers are compiled only a few times.
  file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cc)
  add_executable(unit_tests testing/testing.cc ${tests})
  target_link_libraries(unit_tests PRIVATE misfold_cli misfold_embed GTest::gmock_main)
  target_compile_options(unit_tests PRIVATE -O0 )
  target_compile_definitions(unit_tests PRIVATE MISFOLD_SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
  include(GoogleTest)
  gtest_discover_tests(unit_tests NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST)
endif()

target_link_libraries(misfold_cli PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
# Parsing flags is not worth the time that optimizing CLI11 takes.
set_source_files_properties(cli/command_line.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O0)
target_compile_definitions(misfold_export PUBLIC MISFOLD_VERSION="${PROJECT_VERSION}")
add_executable(misfold cli/main.cc)
target_link_libraries(misfold PRIVATE misfold_cli)
# A sixth of a campaign's time would go into the C library's allocator.
if(NOT MISFOLD_FUZZING_ENGINE)
  target_link_libraries(misfold PRIVATE mimalloc)
endif()

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     targets/wire.h targets/*/worker/*.h targets/*/worker/*.inc targets/*/worker/*.cc targets/*/worker/*.py targets/*/worker/*.sh)
add_custom_command(OUTPUT embedded.cc DEPENDS ${embedded} ../cmake/embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_CURRENT_SOURCE_DIR} "-DFILES=${embedded}" -DOUTPUT=embedded.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
target_sources(misfold_targets PRIVATE embedded.cc)
set_source_files_properties(embedded.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
