file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp ../checkers/*.cpp)
add_library(structdb_plugin MODULE ${sources})
set_target_properties(structdb_plugin PROPERTIES
  OUTPUT_NAME StructDB PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${STRUCTDB_PRIVATE_DIR}
  UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12 CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(structdb_plugin PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(structdb_plugin SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
# Clang's headers must be read as Clang's own release build read them. GCC finds a null `this` in
# their inlined lazy pointers, on a path that cannot be taken.
target_compile_definitions(structdb_plugin PRIVATE NDEBUG)
target_compile_options(structdb_plugin PRIVATE -fno-rtti -fno-exceptions -Wno-nonnull)
# These are static libraries, so the linker takes only the parts that the plugin calls.
target_link_libraries(structdb_plugin PRIVATE structdb_frontend)
target_link_options(structdb_plugin PRIVATE LINKER:--as-needed LINKER:--exclude-libs,ALL)
install(TARGETS structdb_plugin DESTINATION ${STRUCTDB_PRIVATE_DIR})
