find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)

facespan_objects(facespan_cli none facespan CLI11::CLI11 tomlplusplus::tomlplusplus)

add_executable(facespan_program)
target_link_libraries(facespan_program PRIVATE facespan_cli)
set_target_properties(facespan_program PROPERTIES OUTPUT_NAME facespan)
install(TARGETS facespan_program RUNTIME DESTINATION bin)
