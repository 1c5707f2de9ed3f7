# Gives clang-tidy a command for the example, which is a project of its own.
add_executable(name_faces EXCLUDE_FROM_ALL cmake/name_faces.cc)
target_link_libraries(name_faces PRIVATE facespan)
