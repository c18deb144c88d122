// Where nothing names the compiler: finds the parts of the source that GCC's preprocessor might
// read otherwise than Clang's.
//
// A macro is "disputed" if the two may define it differently, as with __clang__, or if the source
// defines it under a condition that tests such a macro. So `#ifdef __clang__ / #define N 4` puts
// every later use of N in doubt. Only the project's own files are followed.
#ifndef STRUCTDB_CHECKERS_PARSE_DEPENDENCE_H
#define STRUCTDB_CHECKERS_PARSE_DEPENDENCE_H

#include "checkers/parse/Ownership.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/DenseSet.h"

namespace structdb {

class CompilerDependence : public clang::PPCallbacks {
public:
  CompilerDependence(clang::CompilerInstance &CI, Ownership &Owners);

  // Whether the declaration's text has a disputed part, lies in one, or follows a disputed pragma.
  bool usesCompilersMacros(const clang::Decl *Declaration) const;

  // Whether it is in a header of which GCC would read its own.
  bool isInCompilersHeader(clang::SourceLocation Loc) const;

  // Whether it is a typedef such as uint32_t, which is the same in any C library.
  bool isPortableLibraryName(const clang::Decl *Declaration) const;

  void If(clang::SourceLocation Loc, clang::SourceRange Condition,
          ConditionValueKind Value) override;
  void Elif(clang::SourceLocation Loc, clang::SourceRange Condition, ConditionValueKind Value,
            clang::SourceLocation IfLoc) override;
  void Ifdef(clang::SourceLocation Loc, const clang::Token &Name,
             const clang::MacroDefinition &Macro) override;
  void Ifndef(clang::SourceLocation Loc, const clang::Token &Name,
              const clang::MacroDefinition &Macro) override;
  void Endif(clang::SourceLocation Loc, clang::SourceLocation IfLoc) override;
  void SourceRangeSkipped(clang::SourceRange Range, clang::SourceLocation EndifLoc) override;
  void MacroDefined(const clang::Token &Name, const clang::MacroDirective *Directive) override;
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &Macro,
                    clang::SourceRange Range, const clang::MacroArgs *Arguments) override;
  void PragmaDirective(clang::SourceLocation Loc, clang::PragmaIntroducerKind Introducer) override;

private:
  bool isDisputed(const clang::IdentifierInfo *Name, bool WantsValue) const;
  bool hasDisputedWord(llvm::ArrayRef<clang::Token> Words,
                       llvm::DenseSet<const clang::IdentifierInfo *> &Seen) const;
  void noteCondition(clang::SourceLocation Loc, clang::SourceLocation IfLoc);
  void open(clang::SourceLocation Loc, clang::SourceLocation IfLoc);
  void disputeRest(clang::SourceLocation From);

  clang::Preprocessor &PP;
  const clang::SourceManager &SM;
  Ownership &Owners;
  std::string ClangFolder;
  bool IsBareMetal;
  llvm::DenseSet<const clang::IdentifierInfo *> Macros; // that the source has made disputed
  std::vector<clang::SourceRange> Parts;                // disputed, in order and never nested
  clang::SourceLocation OpenIf;                         // of the last part, until its #endif comes
  clang::SourceLocation Rest;                           // from where all that follows is disputed
};

} // namespace structdb
#endif
