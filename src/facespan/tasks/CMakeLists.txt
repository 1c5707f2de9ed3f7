facespan_module(tasks light facespan_evaluate facespan_gallery)

configure_file("${PROJECT_SOURCE_DIR}/models/expressions.model" "${FACESPAN_SHARE}/" COPYONLY)
configure_file("${PROJECT_SOURCE_DIR}/models/NOTICE.md" "${FACESPAN_SHARE}/" COPYONLY)
