add_executable(naming_accuracy EXCLUDE_FROM_ALL naming_accuracy.cc)
target_link_libraries(naming_accuracy PRIVATE facespan)
set_target_properties(naming_accuracy PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bench")
