// Makes Clang read a unit as the firmware's own compiler does.
#ifndef STRUCTDB_CHECKERS_PARSE_IMPERSONATION_H
#define STRUCTDB_CHECKERS_PARSE_IMPERSONATION_H

#include "checkers/support/Core.h"

#include "clang/Frontend/CompilerInstance.h"

namespace structdb {

// Finds the firmware's compiler and asks it. Clang takes on the folders and forced includes of its
// command. `Option` is the option Compiler, and `Config` may be null.
bool chooseCompiler(clang::CompilerInstance &CI, const std::string &Option,
                    const structdb_config *Config, Owned<structdb_profile> &Profile, bool &IsKnown,
                    GError **Error);

// Takes on the profile's macros, headers, sizes and language. Fails if this Clang cannot. `Doubt`
// gets a reason if something in the unit turns out not to be read as the real compiler reads it.
bool impersonate(clang::CompilerInstance &CI, structdb_profile &Profile, const structdb_abi &Abi,
                 const char *&Doubt, GError **Error);

// Puts `Text` in place of the line that predefines `Macro` as 1. Returns whether there is one.
bool replacePredefined(clang::Preprocessor &PP, const std::string &Macro, const std::string &Text);

// The steps of `impersonate`, each in a file of its own.

// Gives __has_attribute, __has_builtin and their like the real compiler's answers.
// Call it before the prelude is read. `Doubt` gets a reason if an answer cannot be given.
void answerFeatures(clang::CompilerInstance &CI, structdb_profile &Profile, const char *&Doubt);

// GCC's #include_next and __has_include_next, in a header that was found beside its includer or by
// -include. GCC then searches the whole path, from the first -iquote folder. Clang would treat it
// as a plain #include, and so find that same header again.
// Call it before the search path is made from the header search options.
void searchNextAsGcc(clang::CompilerInstance &CI);

// Changes tokens on their way from the preprocessor to the parser, where no macro can say what the
// real compiler means: literals in another character set, wide shifts, `long long _Accum`, and
// IAR's and Keil's prefix __packed and `@` placement.
// `Doubt` gets a reason if a literal cannot be given its real value.
void rewriteTokens(clang::CompilerInstance &CI, const structdb_profile &Profile,
                   const char *&Doubt);

// Gives Clang's target the real compiler's sizes, so that any target of the right byte order can
// stand in for one that Clang lacks.
void adjustTarget(clang::TargetInfo &Target, const structdb_profile &Profile,
                  const structdb_abi &Abi);

} // namespace structdb
#endif
