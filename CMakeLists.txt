cmake_minimum_required(VERSION 3.22)
if(SKBUILD AND NOT DEFINED ENV{CXX})
  # Under pip, prefer the compiler that scripts/build uses.
  find_program(CMAKE_CXX_COMPILER NAMES clang++ c++)
endif()
project(misfold VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A differential fuzzer for tensor graph rewrites")

option(MISFOLD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(MISFOLD_INSTALL "Add the rules that install and package misfold" ${PROJECT_IS_TOP_LEVEL})
option(MISFOLD_SANITIZE "Build with ASan and UBSan, and build fuzz/" OFF)
set(MISFOLD_FUZZING_ENGINE "" CACHE STRING "Build fuzz/ with this engine, and with the caller's sanitizers")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Most compile time goes into headers, so sources are compiled in batches.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release)
elseif(NOT CMAKE_BUILD_TYPE)
  # The build type is the enclosing project's, but an unoptimized fuzzer is slow.
  add_compile_options($<$<CONFIG:>:-O2>)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Enclosures assume that each operation on doubles rounds once.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wold-style-cast -Wno-missing-field-initializers)
if(MISFOLD_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -DNDEBUG -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
                      -fno-sanitize-coverage=trace-cmp,stack-depth)
  add_link_options(-fsanitize=address,undefined)
  set(MISFOLD_FUZZING_ENGINE -fsanitize=fuzzer)
endif()

include(cmake/dependencies.cmake)
if(MISFOLD_TESTS)
  find_package(GTest REQUIRED)
  find_library(MPFR_LIBRARY mpfr REQUIRED)
  enable_testing()
endif()

include(cmake/library.cmake)
add_subdirectory(src)

# What users link, under the same name whether it is installed or part of their build.
add_library(misfold_package INTERFACE)
add_library(misfold::misfold ALIAS misfold_package)
target_link_libraries(misfold_package INTERFACE misfold_embed)
target_compile_features(misfold_package INTERFACE cxx_std_20)
if(MISFOLD_INSTALL)
  include(cmake/install.cmake)
endif()
if(SKBUILD OR (MISFOLD_TESTS AND NOT MISFOLD_FUZZING_ENGINE))
  include(cmake/wheel.cmake)
  misfold_script_test(${PROJECT_SOURCE_DIR}/python/wheel_test.py)
endif()

if(MISFOLD_FUZZING_ENGINE)
  add_subdirectory(fuzz)
else()
  file(GLOB_RECURSE script_tests CONFIGURE_DEPENDS src/*_test.py workers/*_test.py examples/*_test.py
       cmake/*_test.py bench/*_test.py docs/*_test.py integrations/*_test.py)
  foreach(script IN LISTS script_tests)
    misfold_script_test(${script})
  endforeach()
endif()
