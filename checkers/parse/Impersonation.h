// Makes Clang read a unit as the firmware's own compiler does.
#ifndef STRUCTDB_CHECKERS_PARSE_IMPERSONATION_H
#define STRUCTDB_CHECKERS_PARSE_IMPERSONATION_H

#include "frontend/toolchain/profile.h"

#include "clang/Frontend/CompilerInstance.h"

namespace structdb {

// Asks the compiler that the Compiler option names.
structdb_profile *probe(clang::CompilerInstance &CI, const std::string &Command, GError **Error);

// Takes on the profile's macros, headers, sizes and language. Fails if this Clang cannot. `Doubt`
// gets a reason if something in the unit turns out not to be read as the real compiler reads it.
bool impersonate(clang::CompilerInstance &CI, structdb_profile &Profile, const structdb_abi &Abi,
                 const char *&Doubt, GError **Error);

// The analyzer's own macro must not choose members that the real build does not have.
void hideAnalyzerMacro(clang::Preprocessor &PP);

} // namespace structdb
#endif
