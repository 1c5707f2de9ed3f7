cmake_minimum_required(VERSION 3.28)
project(find_faces LANGUAGES CXX)

find_package(facespan 0.1 REQUIRED)

add_executable(find_faces find_faces.cc)
target_link_libraries(find_faces PRIVATE facespan::facespan)
