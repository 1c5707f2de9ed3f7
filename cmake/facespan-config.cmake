# find_package(facespan) reads this, and gets the target facespan::facespan.

include(CMakeFindDependencyMacro)
find_dependency(Eigen3 5 NO_MODULE)
find_dependency(fmt)
find_dependency(OpenCV COMPONENTS core)

include("${CMAKE_CURRENT_LIST_DIR}/facespan-targets.cmake")
