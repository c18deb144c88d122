// Vendor headers hold thousands of inline functions, and parsing them is much of a unit's time.
#ifndef STRUCTDB_CHECKERS_PARSE_SKIPPING_H
#define STRUCTDB_CHECKERS_PARSE_SKIPPING_H

#include "clang/AST/Decl.h"
#include "clang/Lex/Preprocessor.h"

namespace structdb {

// Whether the body that the parser is about to read is in a header and surely says nothing about a
// type, even through a macro. Any doubt gives false.
bool canSkipBody(const clang::Decl *Function, clang::Preprocessor &PP);

} // namespace structdb
#endif
