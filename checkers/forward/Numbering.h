// Finds the names that macros have pasted together from __LINE__ or __COUNTER__.
#ifndef STRUCTDB_CHECKERS_FORWARD_NUMBERING_H
#define STRUCTDB_CHECKERS_FORWARD_NUMBERING_H

#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

namespace structdb {

class NumberTracker : public clang::PPCallbacks {
public:
  explicit NumberTracker(clang::Preprocessor &PP) : PP(PP) {}
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &Macro,
                    clang::SourceRange Range, const clang::MacroArgs *Arguments) override;

  // The name that is written at `Loc`, with a '#' for each such number; empty if it has none.
  std::string pattern(llvm::StringRef Name, clang::SourceLocation Loc) const;

private:
  using Numbers = llvm::SmallVector<std::string, 1>;
  const Numbers *numbersIn(clang::SourceLocation Loc) const;

  clang::Preprocessor &PP;
  bool HasNumbers = false;
  llvm::DenseMap<clang::SourceLocation, Numbers> Pastes; // by where the pasting macro was used
};

} // namespace structdb
#endif
