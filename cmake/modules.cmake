# Each folder of src/facespan is a module: one object library, with its unit tests beside the code.
# Together the modules make up the one shared library that the front ends link.

find_package(Eigen3 5 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)
find_package(OpenCV REQUIRED COMPONENTS core imgproc objdetect)

# What every source file is compiled with. They must agree to share one precompiled header.
add_library(facespan_common INTERFACE)
target_include_directories(facespan_common INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_compile_definitions(facespan_common INTERFACE EIGEN_USE_BLAS EIGEN_DONT_PARALLELIZE)
target_compile_options(facespan_common INTERFACE
  -pthread -fno-semantic-interposition -Wall -Wextra -Wpedantic -Wshadow
  -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)  # GCC reports Eigen's own code once it is inlined.
target_link_libraries(facespan_common INTERFACE
  Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json PkgConfig::openblas opencv_core)

function(facespan_precompile target)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/empty.cc" CONTENT "")
  add_library(${target} OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/empty.cc")
  target_link_libraries(${target} PUBLIC facespan_common)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <filesystem> <functional> <map> <optional> <random> <ranges> <span>
    <Eigen/Core> <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp> <opencv2/core.hpp> ${ARGN})
endfunction()

# A module's files spend most of their time on the same headers and templates, so compiling them
# together halves it.
function(facespan_share_compiling target headers)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${headers})
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${FACESPAN_UNITY} UNITY_BUILD_BATCH_SIZE 12)
endfunction()

# Full optimisation takes twice as long to compile as light, so a quick build keeps it for the modules
# whose own loops do the work. The command line only parses and prints, and gets none there.
facespan_precompile(facespan_full_headers)
if(FACESPAN_QUICK)
  facespan_precompile(facespan_light_headers)
  facespan_precompile(facespan_none_headers)
  target_compile_options(facespan_light_headers PUBLIC -O1)
  target_compile_options(facespan_none_headers PUBLIC -O0)
endif()

add_library(facespan SHARED)
set_target_properties(facespan PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_link_libraries(facespan PUBLIC $<BUILD_LOCAL_INTERFACE:facespan_common>)
# -Bsymbolic-functions keeps a program's unoptimised copies of templates from replacing the library's.
target_link_options(facespan PRIVATE LINKER:--as-needed,--gc-sections,-Bsymbolic-functions
  "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/symbols.map")
if(NOT FACESPAN_SANITIZE)  # A sanitizer's functions are in the program.
  target_link_options(facespan PRIVATE LINKER:--no-undefined)
endif()

if(BUILD_TESTING)
  find_package(GTest REQUIRED)
  find_package(rapidcheck REQUIRED)
  include(GoogleTest)
  facespan_precompile(facespan_test_headers <gmock/gmock.h> <rapidcheck.h>)
  add_library(facespan_testing INTERFACE)
  target_link_libraries(facespan_testing INTERFACE facespan_common GTest::gmock rapidcheck)
  # Optimising the tests themselves would double the time that they take to compile.
  target_compile_options(facespan_testing INTERFACE -O0)
  target_link_libraries(facespan_test_headers PUBLIC facespan_testing)
  add_custom_target(unit_tests)
endif()

# Makes TARGET fail to build if this folder includes from a module that is added after it.
function(facespan_check_layers target)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME module)
  set_property(GLOBAL APPEND PROPERTY facespan_modules ${module})
  get_property(allowed GLOBAL PROPERTY facespan_modules)
  list(JOIN allowed "," allowed)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS *.cc *.h)
  add_custom_command(OUTPUT layers.checked DEPENDS ${files}
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" -DALLOWED=${allowed}
      -P "${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake"
    COMMAND "${CMAKE_COMMAND}" -E touch layers.checked
    COMMENT "Checking the layers of ${module}")
  add_custom_target(${module}_layers DEPENDS layers.checked)
  add_dependencies(${target} ${module}_layers)
endfunction()

# facespan_objects(TARGET full|light|none [library...]) compiles this folder's sources, less the
# tests and the plugins. A quick build gives them that much optimisation.
function(facespan_objects target optimisation)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "_test\\.cc$|_plugin/[^/]*$")
  add_library(${target} OBJECT ${sources})
  set(headers facespan_full_headers)
  if(FACESPAN_QUICK)
    set(headers facespan_${optimisation}_headers)
  endif()
  target_link_libraries(${target} PUBLIC facespan_common ${ARGN})
  target_compile_options(${target} PRIVATE $<TARGET_PROPERTY:${headers},INTERFACE_COMPILE_OPTIONS>)
  facespan_share_compiling(${target} ${headers})
  facespan_check_layers(${target})
endfunction()

# A plugin links the library, so it is each program that depends on them all.
add_custom_target(plugins ALL)

# facespan_plugin(NAME [library...]) builds the folder NAME_plugin, as core/plugin.h describes.
function(facespan_plugin name)
  set(target facespan_${name}_plugin)
  file(GLOB sources CONFIGURE_DEPENDS ${name}_plugin/*.cc)
  add_library(${target} MODULE ${sources})
  target_link_libraries(${target} PRIVATE facespan ${ARGN})
  target_link_options(${target} PRIVATE LINKER:--as-needed,-Bsymbolic-functions
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/symbols.map")
  facespan_share_compiling(${target} facespan_full_headers)
  install(TARGETS ${target} LIBRARY DESTINATION lib)
  add_dependencies(plugins ${target})
endfunction()

# facespan_module(NAME full|light [library...]) adds this folder to the library, and its *_test.cc
# files to the program NAME_test.
function(facespan_module name optimisation)
  facespan_objects(facespan_${name} ${optimisation} ${ARGN})
  target_link_libraries(facespan PRIVATE facespan_${name})

  file(GLOB_RECURSE tests CONFIGURE_DEPENDS *_test.cc)
  if(BUILD_TESTING AND tests)
    add_library(${name}_test_objects OBJECT EXCLUDE_FROM_ALL ${tests})
    target_link_libraries(${name}_test_objects PUBLIC facespan_testing ${ARGN})
    facespan_share_compiling(${name}_test_objects facespan_test_headers)
    add_executable(${name}_test EXCLUDE_FROM_ALL)
    target_link_libraries(${name}_test PRIVATE ${name}_test_objects facespan GTest::gmock_main)
    set_target_properties(${name}_test PROPERTIES
      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    add_dependencies(${name}_test plugins)
    add_dependencies(unit_tests ${name}_test)
    gtest_discover_tests(${name}_test
      DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
  endif()
endfunction()

# Two types of one name would share one copy of a vector's code, and no linker objects. The compiler
# does if it sees both, so the unit tests come with a file that includes every header.
function(facespan_check_headers)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/src" src/*.h)
  list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
  string(JOIN "" text ${headers})
  file(CONFIGURE OUTPUT all_headers.cc CONTENT "${text}")
  add_library(all_headers OBJECT EXCLUDE_FROM_ALL "${PROJECT_BINARY_DIR}/all_headers.cc")
  get_property(modules GLOBAL PROPERTY facespan_modules)
  list(TRANSFORM modules PREPEND facespan_)
  target_link_libraries(all_headers PRIVATE facespan_testing ${modules})
  target_compile_definitions(all_headers PRIVATE FACESPAN_FIXTURES="")
  add_dependencies(unit_tests all_headers)
endfunction()
