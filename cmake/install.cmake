# An installation: the program, the library with its headers and files, and what find_package reads.

include(CMakePackageConfigHelpers)

# The public API. Each header includes only others of these, and those of the libraries below.
set(public_headers
  core/advice.h core/error.h core/files.h core/installation.h core/matrix.h core/parallel.h
  core/progress.h core/random.h core/stop.h
  data/labelled_photo.h data/part.h
  face/describe/align.h face/describe/encoder.h face/describe/flaws.h face/describe/quality.h face/face.h
  face/hide/mask.h face/match/verdicts.h face/network_options.h
  gallery/enroll_options.h gallery/gallery.h gallery/labels/edits.h gallery/results.h
  learn/components.h learn/conv_net.h learn/conv_stack.h learn/gradient_check.h learn/kernel.h
  learn/kernel_pca.h learn/knn.h learn/labels.h learn/lda.h learn/linear_algebra.h learn/linear_map.h
  learn/neural_net.h learn/nystroem.h learn/pca.h learn/perceptron.h learn/ridge.h
  learn/ridge_classifier.h learn/standardizer.h learn/svm.h learn/tensors.h
  media/drawing.h media/image.h media/image_file.h media/passed_over.h media/tags.h media/video.h
  tasks/face_results.h tasks/input.h tasks/options.h tasks/recognizer.h tasks/tracking.h)
list(TRANSFORM public_headers PREPEND src/facespan/)
target_sources(facespan INTERFACE FILE_SET HEADERS BASE_DIRS src FILES ${public_headers})
target_compile_features(facespan INTERFACE cxx_std_20)
target_link_libraries(facespan INTERFACE Eigen3::Eigen fmt::fmt opencv_core)

if(FACESPAN_WITH_REPORTS)
  install(TARGETS facespan_program facespan_commands RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
endif()
install(TARGETS facespan EXPORT facespan-targets LIBRARY DESTINATION lib FILE_SET HEADERS DESTINATION include)
install(DIRECTORY "${FACESPAN_SHARE}" DESTINATION share)

install(EXPORT facespan-targets NAMESPACE facespan:: DESTINATION lib/cmake/facespan)
write_basic_package_version_file(facespan-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/facespan-config.cmake "${PROJECT_BINARY_DIR}/facespan-config-version.cmake"
  DESTINATION lib/cmake/facespan)
