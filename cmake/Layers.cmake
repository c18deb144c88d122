# The layers of c_core. docs/architecture.md gives the rule; this file makes the build keep it.
#
# Every include names its layer, as in "host/path.h", but c_core/ itself is on no include path.
# Instead, each layer gets two folders of one-line headers in the build tree, which lead to the real
# ones: all of its own for itself, and only those that it offers for whatever links to it.

function(structdb_stage_headers folder)
  file(GLOB_RECURSE stale RELATIVE ${folder} ${folder}/*.h)
  foreach(header IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${folder}/${header} CONTENT "#include \"${PROJECT_SOURCE_DIR}/c_core/${header}\"\n" @ONLY)
    list(REMOVE_ITEM stale ${header})
  endforeach()
  foreach(header IN LISTS stale)
    file(REMOVE ${folder}/${header})
  endforeach()
endfunction()

# structdb_layer(TARGET OFFERS HEADER...), in the layer's own folder. The headers are relative to it.
function(structdb_layer target)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" OFFERS)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME name)
  file(GLOB_RECURSE own CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/c_core *.h)
  list(TRANSFORM layer_OFFERS PREPEND ${name}/)
  structdb_stage_headers(${CMAKE_CURRENT_BINARY_DIR}/own ${own})
  structdb_stage_headers(${CMAKE_CURRENT_BINARY_DIR}/offered ${layer_OFFERS})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/own
                                       INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/offered)
endfunction()
