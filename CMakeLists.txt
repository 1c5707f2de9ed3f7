cmake_minimum_required(VERSION 3.28)
project(facespan VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The build tree has the layout of an installation, so the library finds share/ alike in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
set(FACESPAN_SHARE "${PROJECT_BINARY_DIR}/share/facespan")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

set(FACESPAN_SANITIZE "" CACHE STRING "For Clang's -fsanitize: address,undefined or thread")
if(FACESPAN_SANITIZE)
  add_compile_options(-O1 -fsanitize=${FACESPAN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${FACESPAN_SANITIZE})
endif()

option(FACESPAN_UNITY "Compile the files of a module in batches" ON)
option(FACESPAN_QUICK "Optimise only the numerical modules in full, which halves the time to compile" OFF)

include(CMakeDependentOption)
option(FACESPAN_WITH_REPORTS "Results as JSON and HTML, and the program, which prints them" ON)
cmake_dependent_option(FACESPAN_WITH_SERVER "The web app and the HTTP API, which take npm to build" ON
  FACESPAN_WITH_REPORTS OFF)
# Python's own program has no sanitizer in it.
cmake_dependent_option(FACESPAN_WITH_PYTHON "The Python package" ON
  "FACESPAN_WITH_SERVER;NOT FACESPAN_SANITIZE" OFF)

include(CTest)
list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter
  OPTIONAL_COMPONENTS Development.Module Development.SABIModule)
set(FACESPAN_SITE_PACKAGES "lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages")
find_package(PkgConfig REQUIRED)
include(cmake/modules.cmake)

# A module depends only on those above it.
add_subdirectory(src/facespan/core)
add_subdirectory(src/facespan/learn)
add_subdirectory(src/facespan/media)
add_subdirectory(src/facespan/nets)
add_subdirectory(src/facespan/face)
add_subdirectory(src/facespan/body)
add_subdirectory(src/facespan/sport)
add_subdirectory(src/facespan/data)
add_subdirectory(src/facespan/pipeline)
add_subdirectory(src/facespan/evaluate)
add_subdirectory(src/facespan/gallery)
add_subdirectory(src/facespan/tasks)
if(FACESPAN_WITH_REPORTS)
  add_subdirectory(src/facespan/report)
  if(FACESPAN_WITH_SERVER)
    add_subdirectory(src/facespan/server)
  endif()
  add_subdirectory(src/facespan/cli)
endif()

if(FACESPAN_WITH_PYTHON)
  add_subdirectory(python)
endif()
if(BUILD_TESTING)
  facespan_check_headers()
endif()
add_subdirectory(bench)
add_subdirectory(examples)
add_subdirectory(sanitize)
add_subdirectory(tools)

include(cmake/install.cmake)
