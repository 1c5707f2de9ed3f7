# In an ordinary build these only give clang-tidy their commands.
add_executable(fuzz EXCLUDE_FROM_ALL fuzz.cc)
target_link_libraries(fuzz PRIVATE facespan)
add_dependencies(fuzz plugins)
add_library(plain_threads OBJECT EXCLUDE_FROM_ALL plain_threads.cc)
target_link_libraries(plain_threads PRIVATE facespan_common)

if(FACESPAN_SANITIZE STREQUAL "thread")
  set_source_files_properties("${PROJECT_SOURCE_DIR}/src/facespan/core/parallel.cc"
    TARGET_DIRECTORY facespan_core PROPERTIES HEADER_FILE_ONLY ON)
  target_link_libraries(facespan PRIVATE plain_threads)
elseif(FACESPAN_SANITIZE)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
  # What guides the fuzzer, in the modules that hold the parsers.
  foreach(module learn media nets data pipeline gallery report)
    target_compile_options(facespan_${module} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  endforeach()
  foreach(module data pipeline)
    target_compile_options(facespan_${module} PRIVATE -fsanitize-coverage=trace-cmp)
  endforeach()
endif()
