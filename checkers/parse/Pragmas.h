// Follows the pragmas that change layout, as GCC would.
#ifndef STRUCTDB_CHECKERS_PARSE_PRAGMAS_H
#define STRUCTDB_CHECKERS_PARSE_PRAGMAS_H

#include "frontend/layout/pragma.h"

#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

namespace structdb {

class PragmaTracker : public clang::PPCallbacks {
public:
  PragmaTracker(clang::Preprocessor &PP, const structdb_abi &Abi);
  ~PragmaTracker() override;
  void PragmaDirective(clang::SourceLocation Loc, clang::PragmaIntroducerKind Introducer) override;

  // An invalid location means "now".
  structdb_pragma_state stateAt(clang::SourceLocation Loc) const;

  std::vector<clang::SourceLocation> Ignored;

private:
  clang::Preprocessor &PP;
  structdb_pragmas Pragmas{};
  structdb_pragma_state Initial{};
  std::vector<std::pair<clang::SourceLocation, structdb_pragma_state>> Changes;
};

} // namespace structdb
#endif
