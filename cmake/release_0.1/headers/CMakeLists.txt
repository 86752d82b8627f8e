cmake_minimum_required(VERSION 3.22)
project(released_headers CXX)

find_package(misfold REQUIRED)
find_package(GTest REQUIRED)

add_executable(released_headers main.cc)
target_link_libraries(released_headers misfold::misfold GTest::gtest_main)
