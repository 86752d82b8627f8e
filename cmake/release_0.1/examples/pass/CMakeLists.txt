cmake_minimum_required(VERSION 3.22)
project(merge_slices CXX)

find_package(misfold REQUIRED)
find_package(GTest REQUIRED)

add_executable(merge_slices_test merge_slices.cc merge_slices_test.cc)
target_link_libraries(merge_slices_test misfold::misfold GTest::gtest_main)

# libFuzzer, which comes with clang, sees the coverage of merge_slices.cc.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  add_executable(merge_slices_fuzzer merge_slices.cc merge_slices_fuzzer.cc)
  target_compile_options(merge_slices_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(merge_slices_fuzzer misfold::misfold -fsanitize=fuzzer)
endif()
