# Gives clang-tidy a command for the programs that are projects of their own.
foreach(source cmake/name_faces.cc ../tests/client/with_avx.cc)
  cmake_path(GET source STEM program)
  add_executable(${program} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${program} PRIVATE facespan)
endforeach()
