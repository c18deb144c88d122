find_package(PkgConfig REQUIRED)
pkg_check_modules(library REQUIRED IMPORTED_TARGET glib-2.0>=2.68 libxml-2.0 libxxhash mpfr)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.14)
pkg_check_modules(dwarf REQUIRED IMPORTED_TARGET libdw libelf)
add_compile_definitions(_GNU_SOURCE)
include_directories(. include)

function(sources_in variable)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# libstructdb: reading a database and decoding with it.
sources_in(sources model xml decode api)
add_library(structdb_objects OBJECT ${sources} base/arena.c base/fail.c base/output.c base/text.c)
target_link_libraries(structdb_objects PRIVATE PkgConfig::library)
add_library(structdb_static STATIC $<TARGET_OBJECTS:structdb_objects>)
add_library(structdb_shared SHARED $<TARGET_OBJECTS:structdb_objects>)
foreach(library structdb_static structdb_shared)
  set_target_properties(${library} PROPERTIES OUTPUT_NAME structdb)
  target_link_libraries(${library} PRIVATE ${library_LIBRARIES})
  target_link_directories(${library} PRIVATE ${library_LIBRARY_DIRS})
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
set_target_properties(structdb_shared PROPERTIES
  EXPORT_NAME structdb VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# What the plugin and the command share: from source to types.
sources_in(sources layout compiler source rules merge unit callgraph)
add_library(structdb_source STATIC ${sources} base/dot.c base/json.c base/path.c base/process.c)
target_link_libraries(structdb_source PUBLIC structdb_static PkgConfig::library PkgConfig::jansson)
target_include_directories(structdb_source INTERFACE .)

configure_file(config.h.in config.h)
sources_in(sources scan verify stream diff lint views)
add_custom_command(OUTPUT page.h
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/views/page -DOUTPUT=page.h
          -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
  DEPENDS views/page/page.html views/page/page.css views/page/page.js VERBATIM)
add_library(structdb_tools STATIC ${sources} base/files.c page.h)
target_include_directories(structdb_tools PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(structdb_tools PUBLIC structdb_source PkgConfig::dwarf)

sources_in(sources cli)
add_executable(structdb ${sources})
target_link_libraries(structdb PRIVATE structdb_tools)
target_link_options(structdb PRIVATE LINKER:--as-needed)

if(STRUCTDB_CHECKERS)
  # It is loaded into every process of a user's build, which a sanitizer's runtime would not survive.
  add_library(structdb_recorder MODULE build_record/recorder.c)
  set_target_properties(structdb_recorder PROPERTIES
    OUTPUT_NAME recorder PREFIX "" COMPILE_OPTIONS "-Wall;-Wextra" LINK_OPTIONS ""
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${STRUCTDB_PRIVATE_DIR})
  install(TARGETS structdb_recorder DESTINATION ${STRUCTDB_PRIVATE_DIR})
endif()
