find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(TBB REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)

facespan_module(core light OpenSSL::Crypto PkgConfig::glib TBB::tbb ${CMAKE_DL_LIBS})
set_source_files_properties(installation.cc PROPERTIES
  COMPILE_DEFINITIONS FACESPAN_VERSION="${PROJECT_VERSION}")
