find_package(SQLiteCpp REQUIRED)
find_package(pugixml REQUIRED)

facespan_module(gallery light facespan_data facespan_face facespan_pipeline
  SQLiteCpp pugixml::pugixml)
