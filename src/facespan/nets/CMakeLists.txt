find_package(CURL REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(protobuf REQUIRED IMPORTED_TARGET protobuf)

# ONNX Runtime's own CMake target names the wrong folder for its headers.
find_path(ONNXRUNTIME_INCLUDE onnxruntime_cxx_api.h REQUIRED PATH_SUFFIXES onnxruntime/core/session)
find_library(ONNXRUNTIME_LIBRARY onnxruntime REQUIRED)

include("${PROJECT_SOURCE_DIR}/cmake/openvino.cmake")

facespan_module(nets light facespan_media CURL::libcurl PkgConfig::glib tomlplusplus::tomlplusplus)
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)  # clang-tidy's is made without these.
  set_source_files_properties(row_kernels.cc row_net.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-O3;-ffp-contract=fast")
endif()
facespan_plugin(onnx_runtime "${ONNXRUNTIME_LIBRARY}")
target_include_directories(facespan_onnx_runtime_plugin SYSTEM PRIVATE "${ONNXRUNTIME_INCLUDE}")
facespan_plugin(openvino facespan_openvino TBB::tbb)
facespan_plugin(protobuf PkgConfig::protobuf)

file(GLOB manifests CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/models/catalogue/*.toml")
foreach(manifest IN LISTS manifests)
  cmake_path(GET manifest FILENAME name)
  configure_file("${manifest}" "${FACESPAN_SHARE}/catalogue/${name}" COPYONLY)
endforeach()
