find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

facespan_objects(facespan_cli none facespan CLI11::CLI11 tomlplusplus::tomlplusplus)
if(FACESPAN_WITH_SERVER)
  set_source_files_properties(program.cc PROPERTIES COMPILE_DEFINITIONS FACESPAN_WITH_SERVER)
else()
  set_source_files_properties(serve.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()

# main() is apart, as the Python package holds the rest of the program too.
add_executable(facespan_program ../main.cc)
target_link_libraries(facespan_program PRIVATE facespan_cli)
set_target_properties(facespan_program PROPERTIES OUTPUT_NAME facespan)

file(GLOB recipes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/recipes/*.toml")
file(COPY ${recipes} DESTINATION "${FACESPAN_SHARE}/recipes")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipes})
