pkg_check_modules(glib REQUIRED IMPORTED_TARGET glib-2.0)

facespan_module(report light facespan_tasks PkgConfig::glib)

# A report holds the page's files and plotly.js, which comes in plotly's Python package.
file(GLOB page CONFIGURE_DEPENDS page/*)
foreach(file IN LISTS page)
  cmake_path(GET file FILENAME name)
  configure_file("${file}" "${FACESPAN_SHARE}/report/${name}" COPYONLY)
endforeach()
find_file(PLOTLY_JS plotly.min.js REQUIRED
  PATHS ${CMAKE_PREFIX_PATH} PATH_SUFFIXES ${FACESPAN_SITE_PACKAGES}/plotly/package_data)
configure_file("${PLOTLY_JS}" "${FACESPAN_SHARE}/plotly.min.js" COPYONLY)
