pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips-cpp)

facespan_module(media light facespan_core PkgConfig::vips opencv_imgproc)
