# Builds the examples against an installed graphlift. See docs/library.md.
cmake_minimum_required(VERSION 3.20)
project(graphlift_examples CXX)

find_package(graphlift 1.0 REQUIRED)

foreach(example custom_pass import_edit_export)
  add_executable(${example} ${example}.cc)
  target_link_libraries(${example} PRIVATE graphlift::graphlift)
endforeach()

find_package(GTest)
if(GTest_FOUND)
  add_executable(tool_test bazel_workspace/tool_test.cc)
  target_link_libraries(tool_test PRIVATE graphlift::matchers GTest::gmock_main)
endif()
