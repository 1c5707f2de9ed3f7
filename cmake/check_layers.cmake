# cmake -DFOLDER=src/facespan/NAME -DALLOWED=core,learn,... -P check_layers.cmake
# Fails if a file of that module includes a header of a module that is not allowed.
string(REPLACE "," ";" allowed "${ALLOWED}")
file(GLOB_RECURSE files "${FOLDER}/*.h" "${FOLDER}/*.cc")
foreach(file IN LISTS files)
  file(STRINGS "${file}" lines REGEX "^# *include +[\"<](facespan|\\.\\.)/")
  foreach(line IN LISTS lines)
    if(NOT line MATCHES "[\"<]facespan/([a-z]+)/" OR NOT CMAKE_MATCH_1 IN_LIST allowed)
      message(SEND_ERROR "${file}: ${line} breaks the layers; its module may use only ${ALLOWED}")
    elseif(line MATCHES "store/database.h" AND NOT file MATCHES "/gallery/store/")
      message(SEND_ERROR "${file}: ${line} breaks the layers; all SQL is in gallery/store")
    elseif(FOLDER MATCHES "/(report|server|cli)$" AND line MATCHES "facespan/gallery/"
        AND NOT line MATCHES "gallery/(gallery|results|labels/edits)\\.h")
      message(SEND_ERROR "${file}: ${line} breaks the layers; a front end needs a task for that")
    endif()
  endforeach()
endforeach()
