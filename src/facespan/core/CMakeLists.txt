find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(TBB REQUIRED)
pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)

pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-i18n icu-uc)
facespan_module(core light OpenSSL::Crypto PkgConfig::glib PkgConfig::icu TBB::tbb ${CMAKE_DL_LIBS})
set_source_files_properties(installation.cc PROPERTIES
  COMPILE_DEFINITIONS FACESPAN_VERSION="${PROJECT_VERSION}")
