# The Python package: facespan/ as it is, and the module _core from bindings/.

execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

# The build tree is a virtual environment, so build/bin/python imports the package as it is built.
execute_process(COMMAND "${Python_EXECUTABLE}" -m venv --system-site-packages --without-pip
  "${PROJECT_BINARY_DIR}" COMMAND_ERROR_IS_FATAL ANY)
set(package "${PROJECT_BINARY_DIR}/${FACESPAN_SITE_PACKAGES}/facespan")
file(MAKE_DIRECTORY "${package}")
file(GLOB modules CONFIGURE_DEPENDS facespan/*.py facespan/py.typed)
foreach(module IN LISTS modules)
  cmake_path(GET module FILENAME name)
  file(CREATE_LINK "${module}" "${package}/${name}" SYMBOLIC)
endforeach()

# The bindings only convert and call. They compile quickest in one piece.
file(GLOB sources CONFIGURE_DEPENDS bindings/*.cc)
nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_link_libraries(_core PRIVATE facespan facespan_cli)
add_dependencies(_core plugins)
if(FACESPAN_QUICK)
  target_compile_options(_core PRIVATE -O0)
  get_target_property(linked _core LINK_LIBRARIES)
  list(FILTER linked INCLUDE REGEX "^nanobind")  # Its name depends on the ABI.
  target_compile_options(${linked} PRIVATE -O1)
endif()
set_target_properties(_core PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY "${package}" INSTALL_RPATH "$ORIGIN/../../..")
set_target_properties(_core PROPERTIES UNITY_BUILD ${FACESPAN_UNITY} UNITY_BUILD_BATCH_SIZE 0)

nanobind_add_stub(python_package
  MODULE _core OUTPUT "${package}/_core.pyi" PYTHON_PATH "${package}" DEPENDS _core)

if(SKBUILD)
  install(TARGETS _core LIBRARY DESTINATION "${SKBUILD_PLATLIB_DIR}/facespan")
  install(FILES "${package}/_core.pyi" DESTINATION "${SKBUILD_PLATLIB_DIR}/facespan")
endif()
