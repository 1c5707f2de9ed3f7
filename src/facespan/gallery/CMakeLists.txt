find_package(SQLiteCpp REQUIRED)

facespan_module(gallery light facespan_data facespan_face facespan_pipeline SQLiteCpp)
