// Runs the preprocessor again after the parse, with the macros as they stood at some place.
#ifndef STRUCTDB_CHECKERS_HINTS_EXPANDER_H
#define STRUCTDB_CHECKERS_HINTS_EXPANDER_H

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/MapVector.h"

namespace structdb {

using TokenList = std::vector<clang::Token>;

class Expander {
public:
  explicit Expander(clang::Preprocessor &PP) : PP(PP) {}

  // The tokens of some text, or of a stretch of a file less its directives.
  TokenList lex(llvm::StringRef Text);
  TokenList lex(clang::SourceLocation Begin, clang::SourceLocation End);

  // An invalid `Where` means the end of the unit. A macro that is not defined there has the next
  // definition that it gets. One whose name ends in counted_by is left as it is.
  TokenList expand(llvm::ArrayRef<clang::Token> Text, clang::SourceLocation Where);

  bool isMacroAt(const clang::IdentifierInfo *Name, clang::SourceLocation Where);

  // Hands tokens to whoever lexes next, and afterwards discards what is left of them.
  void enter(llvm::ArrayRef<clang::Token> Text, bool Expands);
  void leave(clang::Token Last);

private:
  struct Change {
    clang::SourceLocation Loc;
    clang::MacroInfo *Macro; // null for an #undef
  };
  using History = std::vector<Change>;

  void survey();
  bool isBefore(clang::SourceLocation Loc, clang::SourceLocation Where) const;
  clang::MacroInfo *definitionAt(const History &Changes, clang::SourceLocation Where,
                                 bool OrNext) const;
  void define(clang::IdentifierInfo *Name, clang::MacroInfo *Macro);

  clang::Preprocessor &PP;
  bool Surveyed = false;
  llvm::MapVector<clang::IdentifierInfo *, History> Changed; // the macros that had several states
};

bool namesCountedBy(llvm::StringRef Name);

} // namespace structdb

#endif
