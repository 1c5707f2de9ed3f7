add_executable(make_cohort EXCLUDE_FROM_ALL make_cohort.cc)
target_link_libraries(make_cohort PRIVATE facespan)
add_dependencies(make_cohort plugins)
set_target_properties(make_cohort PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tools")
