pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips-cpp gmodule-no-export-2.0 fontconfig)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavcodec libavformat libavutil libswresample
  libswscale)
pkg_check_modules(heif REQUIRED IMPORTED_TARGET libheif)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
find_package(OpenSSL REQUIRED)
find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
find_library(RAW_LIBRARY raw_r REQUIRED)
find_library(OPENMP_LIBRARY gomp REQUIRED)

facespan_module(media light
  facespan_core PkgConfig::vips opencv_imgproc ${CMAKE_DL_LIBS})
target_link_libraries(facespan_media PUBLIC
  PkgConfig::heif PkgConfig::turbojpeg pugixml::pugixml ZLIB::ZLIB ${RAW_LIBRARY} ${OPENMP_LIBRARY})

facespan_plugin(opencv opencv_objdetect opencv_video)
facespan_plugin(ffmpeg PkgConfig::ffmpeg PkgConfig::heif opencv_imgproc OpenSSL::SSL
  ${CMAKE_DL_LIBS})

set_source_files_properties(video_test.cc PROPERTIES
  COMPILE_DEFINITIONS FACESPAN_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
