#include "checkers/forward/Numbering.h"

#include "clang/Lex/MacroArgs.h"

using namespace clang;

namespace structdb {

static bool isNumbering(StringRef Macro) {
  return Macro == "__LINE__" || Macro == "__COUNTER__";
}

// A pasted token is spelled in the scratch buffer, and stands in the body of the macro that made
// it.
const NumberTracker::Numbers *NumberTracker::numbersIn(SourceLocation Loc) const {
  const SourceManager &SM = PP.getSourceManager();
  while (SM.isMacroArgExpansion(Loc))
    Loc = SM.getImmediateSpellingLoc(Loc);
  if (!Loc.isMacroID() || !SM.isWrittenInScratchSpace(SM.getSpellingLoc(Loc)))
    return nullptr;
  SourceLocation InBody = SM.getImmediateExpansionRange(Loc).getBegin();
  auto Found = InBody.isMacroID() ? Pastes.find(SM.getImmediateExpansionRange(InBody).getBegin())
                                  : Pastes.end();
  return Found == Pastes.end() ? nullptr : &Found->second;
}

void NumberTracker::MacroExpands(const Token &Name, const MacroDefinition &Macro,
                                 SourceRange /*Range*/, const MacroArgs *Arguments) {
  const MacroInfo *Info = Macro.getMacroInfo();
  HasNumbers |= Info->isBuiltinMacro() && isNumbering(Name.getIdentifierInfo()->getName());
  if (!HasNumbers || !Arguments ||
      llvm::none_of(Info->tokens(), [](const Token &Part) { return Part.is(tok::hashhash); }))
    return;
  Numbers Found;
  for (unsigned I = 0; I < Arguments->getNumMacroArguments(); ++I) {
    for (const Token *Part = Arguments->getUnexpArgument(I); Part->isNot(tok::eof); ++Part) {
      SourceLocation Loc = Part->getLocation();
      if (Part->is(tok::numeric_constant) && Loc.isMacroID() &&
          isNumbering(PP.getImmediateMacroName(Loc)))
        Found.push_back(PP.getSpelling(*Part));
      else if (const Numbers *Inner = numbersIn(Loc))
        Found.append(*Inner);
    }
  }
  if (!Found.empty())
    Pastes[Name.getLocation()] = std::move(Found);
}

std::string NumberTracker::pattern(StringRef Name, SourceLocation Loc) const {
  const Numbers *Found = Pastes.empty() ? nullptr : numbersIn(Loc);
  if (!Found)
    return "";
  std::string Pattern = Name.str();
  for (const std::string &Number : llvm::reverse(*Found))
    if (size_t At = Pattern.rfind(Number); At != std::string::npos)
      Pattern.replace(At, Number.size(), "#");
  return Pattern == Name ? "" : Pattern;
}

} // namespace structdb
