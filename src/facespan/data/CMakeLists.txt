find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)
# Their pkg-config files name packages that the environment has no such file for.
find_library(matio_library matio REQUIRED)
find_library(zip_library zip REQUIRED)

facespan_module(data light
  facespan_sport PkgConfig::glib pugixml::pugixml ZLIB::ZLIB)
facespan_plugin(arrays PkgConfig::glib ${matio_library} ${zip_library})

# Parsing pixels is nearly all the work of reading FER2013.
set_source_files_properties(read_pixel_table.cc PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
