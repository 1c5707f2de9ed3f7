pkg_check_modules(pixbuf REQUIRED IMPORTED_TARGET gdk-pixbuf-2.0)
pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips-cpp)

facespan_module(media light facespan_core PkgConfig::pixbuf PkgConfig::vips opencv_imgproc)
