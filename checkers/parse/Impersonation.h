// Makes Clang read a unit as the firmware's own compiler does.
#ifndef STRUCTDB_CHECKERS_PARSE_IMPERSONATION_H
#define STRUCTDB_CHECKERS_PARSE_IMPERSONATION_H

#include "frontend/toolchain/profile.h"

#include "clang/Frontend/CompilerInstance.h"

namespace structdb {

// Asks the compiler that the Compiler option names.
structdb_profile *probe(clang::CompilerInstance &CI, const std::string &Command, GError **Error);

// Takes on the profile's macros, headers and enum sizes. Fails if this Clang cannot.
bool impersonate(clang::CompilerInstance &CI, const structdb_profile &Profile,
                 const structdb_abi &Abi, GError **Error);

// The analyzer's own macro must not choose members that the real build does not have.
void hideAnalyzerMacro(clang::Preprocessor &PP);

} // namespace structdb
#endif
