# Gives clang-tidy a command for the example, which is a project of its own.
add_executable(find_faces EXCLUDE_FROM_ALL cmake/find_faces.cc)
target_link_libraries(find_faces PRIVATE facespan)
