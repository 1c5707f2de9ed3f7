find_package(dnnl REQUIRED)

facespan_module(learn full facespan_core)
facespan_plugin(onednn DNNL::dnnl)

# These let the loops be vectorised, which a sanitizer prevents. clang-tidy's precompiled header is
# made without them.
if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS AND NOT FACESPAN_SANITIZE)
  set_source_files_properties(loops.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-fopenmp-simd;-fno-math-errno;-fno-trapping-math")
endif()

set_source_files_properties(reference_test.cc PROPERTIES
  COMPILE_DEFINITIONS FACESPAN_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
