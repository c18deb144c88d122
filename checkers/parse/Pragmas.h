// Follows the pragmas that change layout, as GCC would.
#ifndef STRUCTDB_CHECKERS_PARSE_PRAGMAS_H
#define STRUCTDB_CHECKERS_PARSE_PRAGMAS_H

#include "frontend/layout/pragma.h"

#include "frontend/toolchain/profile.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

namespace structdb {

class PragmaTracker : public clang::PPCallbacks {
public:
  PragmaTracker(clang::Preprocessor &PP, const structdb_profile &Profile, const structdb_abi &Abi);
  ~PragmaTracker() override;
  void PragmaDirective(clang::SourceLocation Loc, clang::PragmaIntroducerKind Introducer) override;

  void Ifdef(clang::SourceLocation Loc, const clang::Token &Name,
             const clang::MacroDefinition &Macro) override;
  void Ifndef(clang::SourceLocation Loc, const clang::Token &Name,
              const clang::MacroDefinition &Macro) override;
  void Defined(const clang::Token &Name, const clang::MacroDefinition &Macro,
               clang::SourceRange Range) override;
  void MacroExpands(const clang::Token &Name, const clang::MacroDefinition &Macro,
                    clang::SourceRange Range, const clang::MacroArgs *Arguments) override;
  void If(clang::SourceLocation Loc, clang::SourceRange Condition,
          ConditionValueKind Value) override;
  void Elif(clang::SourceLocation Loc, clang::SourceRange Condition, ConditionValueKind Value,
            clang::SourceLocation IfLoc) override;

  // An invalid location means "now".
  structdb_pragma_state stateAt(clang::SourceLocation Loc) const;
  structdb_optimize_state optimizeAt(clang::SourceLocation Loc) const;
  bool hasOptimized() const { return Optimized.size() > 1; }

  void endFunction(clang::SourceLocation End);

  std::vector<clang::SourceLocation> Ignored;
  const char *UnitDoubt = nullptr;

private:
  // The state at the start, with no location, and after each change.
  template <typename State> using History = std::vector<std::pair<clang::SourceLocation, State>>;
  template <typename State>
  State lookUp(const History<State> &Past, clang::SourceLocation Loc) const;
  void noteMacro(const clang::Token &Name);
  void noteCondition(clang::SourceLocation Loc);
  void noteChanges(clang::SourceLocation Loc);

  clang::Preprocessor &PP;
  structdb_pragmas Pragmas{};
  History<structdb_pragma_state> Changes;
  History<structdb_optimize_state> Optimized;
};

} // namespace structdb
#endif
