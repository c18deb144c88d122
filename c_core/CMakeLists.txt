include(${PROJECT_SOURCE_DIR}/cmake/Layers.cmake)

# The library is ISO C. Only the layers below it may see what POSIX and GNU add.
add_subdirectory(library)
if(STRUCTDB_COMMAND)
  add_compile_definitions(_GNU_SOURCE)
  add_subdirectory(host)
  add_subdirectory(frontend)
  add_subdirectory(tools)
  add_subdirectory(cli)
endif()
