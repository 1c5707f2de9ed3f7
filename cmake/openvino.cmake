# The target facespan_openvino. The library is conda's, which OpenCV and FFmpeg bring too. Where its
# headers are not installed, they are taken from its makers' wheel of the same version.

set(version 2026.0.0)
find_library(OPENVINO_LIBRARY libopenvino.so.${version} REQUIRED)

set(wheel_folder "${PROJECT_BINARY_DIR}/openvino-${version}")
find_path(OPENVINO_INCLUDE openvino/openvino.hpp PATHS "${wheel_folder}/openvino/include" NO_CACHE)
if(NOT OPENVINO_INCLUDE)
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND "${Python_EXECUTABLE}" -m pip download --quiet --no-deps --only-binary :all:
      --python-version 3.12 --dest "${wheel_folder}" openvino==${version})
  file(GLOB wheel "${wheel_folder}/*.whl")
  file(ARCHIVE_EXTRACT INPUT "${wheel}" DESTINATION "${wheel_folder}" PATTERNS "openvino/include/openvino/*")
  file(REMOVE "${wheel}")
  set(OPENVINO_INCLUDE "${wheel_folder}/openvino/include")
endif()

add_library(facespan_openvino INTERFACE)
target_include_directories(facespan_openvino SYSTEM INTERFACE "${OPENVINO_INCLUDE}")
target_link_libraries(facespan_openvino INTERFACE "${OPENVINO_LIBRARY}")
