pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips-cpp)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswscale)

facespan_module(media light
  facespan_core PkgConfig::vips PkgConfig::ffmpeg opencv_imgproc ${CMAKE_DL_LIBS})
