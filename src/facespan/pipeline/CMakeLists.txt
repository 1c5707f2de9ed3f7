facespan_module(pipeline light facespan_data facespan_face facespan_learn)

configure_file("${PROJECT_SOURCE_DIR}/models/expressions.model" "${FACESPAN_SHARE}/" COPYONLY)
configure_file("${PROJECT_SOURCE_DIR}/models/NOTICE.md" "${FACESPAN_SHARE}/" COPYONLY)
