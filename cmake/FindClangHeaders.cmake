# Finds a Clang whose development headers are installed. The plugin links against nothing of
# Clang's, so the headers and the program are all that it needs.
if(STRUCTDB_CLANG_VERSION)
  set(candidates llvm-config-${STRUCTDB_CLANG_VERSION})
else()
  set(candidates llvm-config-14 llvm-config-19 llvm-config-22 llvm-config)
endif()
foreach(candidate IN LISTS STRUCTDB_LLVM_CONFIG candidates)
  execute_process(COMMAND ${candidate} --version --includedir --bindir
                  OUTPUT_VARIABLE answer RESULT_VARIABLE failed ERROR_QUIET
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT failed)
    string(REPLACE "\n" ";" answer "${answer}")
    list(POP_FRONT answer CLANG_FULL_VERSION CLANG_INCLUDE_DIR CLANG_BIN_DIR)
    if(EXISTS ${CLANG_INCLUDE_DIR}/clang/StaticAnalyzer/Core/Checker.h)
      string(REGEX MATCH "^[0-9]+" CLANG_MAJOR ${CLANG_FULL_VERSION})
      message(STATUS "Building the plugin for Clang ${CLANG_FULL_VERSION}")
      return()
    endif()
  endif()
endforeach()
message(FATAL_ERROR
  "Clang's development headers were not found (tried ${candidates}). Install clang-N, "
  "libclang-N-dev and llvm-N-dev for N = 14, 19 or 22, or give -DSTRUCTDB_LLVM_CONFIG=PATH, or "
  "build without the plugin with -DSTRUCTDB_CHECKERS=OFF.")
