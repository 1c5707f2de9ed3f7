# The header alone: without its libraries for compression it unpacks nothing that a request sends.
find_path(HTTPLIB_INCLUDE httplib.h REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(tomlplusplus REQUIRED)
find_library(ARCHIVE_LIBRARY archive REQUIRED)
find_library(MOSQUITTO_LIBRARY mosquitto REQUIRED)

facespan_module(server light facespan_report OpenSSL::SSL OpenSSL::Crypto tomlplusplus::tomlplusplus
  ${ARCHIVE_LIBRARY} ${MOSQUITTO_LIBRARY})
target_include_directories(facespan_server SYSTEM PRIVATE "${HTTPLIB_INCLUDE}")

# The app is bundled here, and assets.cc takes it into the library.
find_program(NPM npm REQUIRED)
set(root "${PROJECT_SOURCE_DIR}")
set(bundle "${PROJECT_BINARY_DIR}/web")
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS "${root}/web/*")
add_custom_command(
  OUTPUT "${bundle}/app.js"
  COMMAND "${NPM}" install --omit=dev --silent
  COMMAND "${NPM}" run --silent bundle -- "--outdir=${bundle}"
  COMMAND "${CMAKE_COMMAND}" -E copy web/index.html web/icon.svg docs/openapi.yaml "${bundle}"
  WORKING_DIRECTORY "${root}"
  DEPENDS ${web_sources} "${root}/package.json" "${root}/docs/openapi.yaml"
  COMMENT "Bundling the web app"
  VERBATIM)
set_source_files_properties(assets.cc PROPERTIES
  OBJECT_DEPENDS "${bundle}/app.js" COMPILE_DEFINITIONS "FACESPAN_BUNDLE=\"${bundle}\"")
