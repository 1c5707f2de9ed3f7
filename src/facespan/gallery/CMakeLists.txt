find_package(SQLiteCpp REQUIRED)
find_package(pugixml REQUIRED)

facespan_module(gallery light facespan_data facespan_face facespan_pipeline
  SQLiteCpp pugixml::pugixml)
if(TARGET gallery_test)
  find_package(ZLIB REQUIRED)
  target_link_libraries(gallery_test_objects PUBLIC ZLIB::ZLIB)
  set_source_files_properties(labels/labels_test.cc PROPERTIES
    COMPILE_DEFINITIONS FACESPAN_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
endif()
