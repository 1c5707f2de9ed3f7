# A project of a user's, for tests/python/test_cmake_package.py.
cmake_minimum_required(VERSION 3.28)
project(client LANGUAGES CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(facespan 0.1 REQUIRED)

# Each installed header by itself.
file(GLOB_RECURSE headers RELATIVE "${facespan_ROOT}/include" "${facespan_ROOT}/include/*.h")
add_library(headers OBJECT)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT "${header}.cc" CONTENT "#include <${header}>\n")
  target_sources(headers PRIVATE "${PROJECT_BINARY_DIR}/${header}.cc")
endforeach()
target_link_libraries(headers PRIVATE facespan::facespan)
# Read once, as they would be most of the time of each file.
target_precompile_headers(headers PRIVATE <Eigen/Core> <filesystem> <fmt/format.h> <opencv2/core.hpp>)

add_executable(with_avx with_avx.cc)
target_compile_options(with_avx PRIVATE -O1 -mavx2 -mfma)
target_link_libraries(with_avx PRIVATE facespan::facespan)
