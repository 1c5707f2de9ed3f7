find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

facespan_objects(facespan_cli none facespan CLI11::CLI11 tomlplusplus::tomlplusplus)
if(FACESPAN_WITH_SERVER)
  set_source_files_properties(program.cc PROPERTIES COMPILE_DEFINITIONS FACESPAN_WITH_SERVER)
else()
  set_source_files_properties(serve.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()

# main() loads the rest of the program, which the Python package holds too.
add_library(facespan_commands MODULE)
target_link_libraries(facespan_commands PRIVATE facespan_cli)
add_executable(facespan_program ../main.cc)
add_dependencies(facespan_program facespan_commands plugins)
target_compile_definitions(facespan_program PRIVATE FACESPAN_PROGRAM="$<TARGET_FILE_NAME:facespan_commands>")
target_link_libraries(facespan_program PRIVATE $<COMPILE_ONLY:facespan_common> ${CMAKE_DL_LIBS})
set_target_properties(facespan_program PROPERTIES OUTPUT_NAME facespan)

file(GLOB recipes CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/recipes/*.toml")
file(COPY ${recipes} DESTINATION "${FACESPAN_SHARE}/recipes")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${recipes})
