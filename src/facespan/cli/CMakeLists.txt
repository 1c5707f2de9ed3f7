find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

facespan_objects(facespan_cli none facespan CLI11::CLI11 tomlplusplus::tomlplusplus)

# main() is apart, as the Python package holds the rest of the program too.
add_executable(facespan_program ../main.cc)
target_link_libraries(facespan_program PRIVATE facespan_cli)
target_compile_options(facespan_program PRIVATE -O0)
set_target_properties(facespan_program PROPERTIES OUTPUT_NAME facespan)
