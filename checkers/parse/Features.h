// Gives __has_attribute, __has_builtin and their like the real compiler's answers.
#ifndef STRUCTDB_CHECKERS_PARSE_FEATURES_H
#define STRUCTDB_CHECKERS_PARSE_FEATURES_H

#include "frontend/toolchain/profile.h"
#include "clang/Frontend/CompilerInstance.h"

namespace structdb {

// Call it before the prelude is read. `Doubt` gets a reason if an answer cannot be given.
void answerFeatures(clang::CompilerInstance &CI, structdb_profile &Profile, const char *&Doubt);

} // namespace structdb
#endif
