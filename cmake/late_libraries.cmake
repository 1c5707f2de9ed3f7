# Loading every library that some command needs would be half of a short command's time. So those
# that few commands use are loaded late: when one of their functions is first called.
#
# For each such function libfacespan gets a stub, which the linker takes in place of the real one.
# On its first call the stub opens libfacespan_late_NAME.so, finds the function there or in what that
# links (core/late_binding.cc), and from then on jumps straight to it. Only functions can be late,
# not variables or the tables of classes.
#
# facespan_late_library(NAME LINK library... [FILES file...] [SOURCE file.cc])
#
# The late functions are those of the shared library FILES, or else those that SOURCE defines.
function(facespan_late_library name)
  cmake_parse_arguments(PARSE_ARGV 1 late "" SOURCE "LINK;FILES")
  set(target facespan_late_${name})
  if(late_SOURCE)
    add_library(${target} MODULE "${late_SOURCE}")
    target_link_libraries(${target} PRIVATE facespan_common)
    target_link_options(${target} PRIVATE LINKER:--as-needed)
    set(late_FILES $<TARGET_FILE:${target}>)
  else()
    add_library(${target} MODULE "${PROJECT_BINARY_DIR}/empty.cc")
    target_link_options(${target} PRIVATE LINKER:--no-as-needed)
  endif()
  target_link_libraries(${target} PRIVATE ${late_LINK})
  install(TARGETS ${target} LIBRARY DESTINATION lib)

  set(script "${PROJECT_SOURCE_DIR}/tools/write_late_stubs.py")
  add_custom_command(OUTPUT ${name}_stubs.c DEPENDS "${script}" ${late_FILES}
    COMMAND Python::Interpreter "${script}" "${CMAKE_NM}" ${name}_stubs.c $<TARGET_FILE_NAME:${target}> ${late_FILES}
    COMMENT "Writing the stubs of ${name}"
    VERBATIM)
  add_library(${target}_stubs OBJECT ${name}_stubs.c)
  target_link_libraries(facespan PRIVATE ${target}_stubs)
  add_dependencies(facespan ${target})
endfunction()
