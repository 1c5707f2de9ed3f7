facespan_module(sport light facespan_body opencv_imgproc)

configure_file("${PROJECT_SOURCE_DIR}/models/court.onnx" "${FACESPAN_SHARE}/" COPYONLY)
