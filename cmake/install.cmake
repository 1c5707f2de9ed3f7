# An installation: the program, the library with its headers and files, and what find_package reads.

include(CMakePackageConfigHelpers)

# What a program that includes the headers needs. Eigen's settings must be the library's own, or a
# program that is compiled for AVX would free the library's matrices in another way.
target_compile_features(facespan INTERFACE cxx_std_20)
target_compile_definitions(facespan INTERFACE EIGEN_USE_BLAS EIGEN_DONT_PARALLELIZE
  $<INSTALL_INTERFACE:EIGEN_MAX_ALIGN_BYTES=16>)
target_link_libraries(facespan INTERFACE
  Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json opencv_core $<INSTALL_INTERFACE:BLAS::BLAS>)

install(TARGETS facespan_program RUNTIME DESTINATION bin)
install(TARGETS facespan EXPORT facespan-targets LIBRARY DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS facespan_late_opencv LIBRARY DESTINATION lib)
install(DIRECTORY "${FACESPAN_SHARE}" DESTINATION share)
install(DIRECTORY src/facespan DESTINATION include FILES_MATCHING PATTERN "*.h"
  PATTERN cli EXCLUDE PATTERN page EXCLUDE PATTERN testing.h EXCLUDE)

install(EXPORT facespan-targets NAMESPACE facespan:: DESTINATION lib/cmake/facespan)
write_basic_package_version_file(facespan-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/facespan-config.cmake "${PROJECT_BINARY_DIR}/facespan-config-version.cmake"
  DESTINATION lib/cmake/facespan)
