#include "checkers/parse/Dependence.h"

#include "checkers/parse/Directives.h"
#include "checkers/parse/Files.h"
#include "frontend/layout/portable.h"

#include "clang/AST/Decl.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace structdb {

CompilerDependence::CompilerDependence(CompilerInstance &CI, Ownership &Owners)
    : PP(CI.getPreprocessor()), SM(CI.getSourceManager()), Owners(Owners),
      ClangFolder(clangFolder(CI)),
      IsBareMetal(CI.getTarget().getTriple().getOS() == llvm::Triple::UnknownOS) {}

// On a system with one C library, only the compiler's private headers differ.
bool CompilerDependence::isInCompilersHeader(SourceLocation Loc) const {
  StringRef File = Loc.isValid() ? SM.getFilename(SM.getExpansionLoc(Loc)) : "";
  return !File.empty() && !Owners.isOwn(Loc) && (IsBareMetal || File.contains(ClangFolder));
}

bool CompilerDependence::isPortableLibraryName(const Decl *Declaration) const {
  const auto *Typedef = dyn_cast<TypedefNameDecl>(Declaration);
  return Typedef && !Owners.isOwn(Typedef->getLocation()) &&
         structdb_library_name_is_portable(Typedef->getIdentifier()->getNameStart());
}

bool CompilerDependence::isDisputed(const IdentifierInfo *Name, bool WantsValue) const {
  if (Macros.count(Name))
    return true;
  const MacroInfo *Macro = PP.getMacroInfo(Name);
  SourceLocation Defined = Macro ? Macro->getDefinitionLoc() : SourceLocation();
  if (Defined.isInvalid() || SM.isWrittenInBuiltinFile(Defined))
    return !structdb_macro_is_portable({Name->getNameStart(), Macro != nullptr, WantsValue});
  return isInCompilersHeader(Defined) && !structdb_library_name_is_portable(Name->getNameStart());
}

// Looks into the project's own macros too. A name that is no macro gets no callback of its own.
bool CompilerDependence::hasDisputedWord(ArrayRef<Token> Words,
                                         llvm::DenseSet<const IdentifierInfo *> &Seen) const {
  bool WantsValue = true;
  for (const Token &Word : Words) {
    const IdentifierInfo *Name = Word.getIdentifierInfo();
    if (!Name)
      continue;
    if (isDisputed(Name, WantsValue))
      return true;
    const MacroInfo *Macro = WantsValue ? PP.getMacroInfo(Name) : nullptr;
    if (Macro && Owners.isOwn(Macro->getDefinitionLoc()) && Seen.insert(Name).second &&
        hasDisputedWord(Macro->tokens(), Seen))
      return true;
    WantsValue = !Name->isStr("defined");
  }
  return false;
}

void CompilerDependence::open(SourceLocation Loc, SourceLocation IfLoc) {
  if (OpenIf.isValid() || !Owners.isOwn(Loc))
    return;
  OpenIf = IfLoc;
  Parts.emplace_back(Loc);
}

void CompilerDependence::noteCondition(SourceLocation Loc, SourceLocation IfLoc) {
  llvm::DenseSet<const IdentifierInfo *> Seen;
  if (OpenIf.isInvalid() && Owners.isOwn(Loc) && hasDisputedWord(conditionWords(PP, Loc), Seen))
    open(Loc, IfLoc);
}

void CompilerDependence::If(SourceLocation Loc, SourceRange /*Condition*/,
                            ConditionValueKind /*Value*/) {
  noteCondition(Loc, Loc);
}

void CompilerDependence::Elif(SourceLocation Loc, SourceRange /*Condition*/,
                              ConditionValueKind Value, SourceLocation IfLoc) {
  if (Value != CVK_NotEvaluated)
    noteCondition(Loc, IfLoc);
}

void CompilerDependence::Ifdef(SourceLocation Loc, const Token &Name,
                               const MacroDefinition & /*Macro*/) {
  if (Owners.isOwn(Loc) && isDisputed(Name.getIdentifierInfo(), /*WantsValue=*/false))
    open(Loc, Loc);
}

void CompilerDependence::Ifndef(SourceLocation Loc, const Token &Name,
                                const MacroDefinition &Macro) {
  Ifdef(Loc, Name, Macro);
}

void CompilerDependence::disputeRest(SourceLocation From) {
  if (Rest.isInvalid())
    Rest = From;
}

static StringRef textOf(SourceRange Range, const SourceManager &SM) {
  const char *Begin = SM.getCharacterData(Range.getBegin());
  return {Begin, static_cast<size_t>(SM.getCharacterData(Range.getEnd()) - Begin)};
}

// GCC might have taken any branch, so each macro that one of them sets is disputed. The packing
// that one of them sets, directly or in a macro, may last to the end of the unit.
void CompilerDependence::Endif(SourceLocation Loc, SourceLocation IfLoc) {
  if (IfLoc != OpenIf)
    return;
  OpenIf = {};
  Parts.back().setEnd(Loc);
  StringRef Text = textOf(Parts.back(), SM);
  static const llvm::Regex Packing("[^A-Za-z0-9_]pack[ \t]*\\(");
  if (Packing.match(Text))
    disputeRest(Loc);
  static const llvm::Regex Setting("#[ \t]*(define|undef)[ \t]+([A-Za-z0-9_]+)");
  for (SmallVector<StringRef, 3> Found; Setting.match(Text, &Found);
       Text = Text.substr(Found[0].end() - Text.begin()))
    Macros.insert(PP.getIdentifierInfo(Found[2]));
}

// A header that only GCC would read might define any macro.
void CompilerDependence::SourceRangeSkipped(SourceRange Range, SourceLocation EndifLoc) {
  bool IsInPart = OpenIf.isValid() || (!Parts.empty() && Parts.back().getEnd() == EndifLoc);
  static const llvm::Regex Including("#[ \t]*include");
  if (IsInPart && Owners.isOwn(Range.getBegin()) && Including.match(textOf(Range, SM)))
    disputeRest(EndifLoc);
}

// This covers the headers that a disputed part includes.
void CompilerDependence::MacroDefined(const Token &Name, const MacroDirective * /*Directive*/) {
  if (OpenIf.isValid() && Owners.isOwn(Name.getLocation()))
    Macros.insert(Name.getIdentifierInfo());
}

void CompilerDependence::MacroExpands(const Token &Name, const MacroDefinition & /*Macro*/,
                                      SourceRange /*Range*/, const MacroArgs * /*Arguments*/) {
  if (OpenIf.isValid() || PP.isParsingIfOrElifDirective())
    return;
  if (Owners.isOwn(SM.getSpellingLoc(Name.getLocation())) &&
      isDisputed(Name.getIdentifierInfo(), /*WantsValue=*/true))
    Parts.emplace_back(SM.getExpansionLoc(Name.getLocation()));
}

void CompilerDependence::PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) {
  std::string Words = pragmaWords(PP, Introducer);
  bool Packs = StringRef(Words).split(' ').first == "pack";
  if (!structdb_pragma_is_portable(Words.c_str()) || (Packs && OpenIf.isValid()))
    disputeRest(SM.getExpansionLoc(Loc));
  // Clang takes the packing in force at a record's opening brace, and GCC that at its closing one.
  else if (Packs)
    Parts.emplace_back(SM.getExpansionLoc(Loc));
}

// A macro that stands for an attribute may follow the last token, and may be empty for Clang.
static SourceLocation semicolonAfter(SourceLocation End, const SourceManager &SM) {
  auto [File, Offset] = SM.getDecomposedLoc(End);
  size_t Found = SM.getBufferData(File).substr(Offset).find_first_of(";#");
  return Found == StringRef::npos ? End : End.getLocWithOffset(static_cast<int>(Found));
}

bool CompilerDependence::usesCompilersMacros(const Decl *Declaration) const {
  if (Declaration->getSourceRange().isInvalid())
    return false;
  CharSourceRange Text = SM.getExpansionRange(Declaration->getSourceRange());
  SourceLocation End = semicolonAfter(Text.getEnd(), SM);
  if (Rest.isValid() && SM.isBeforeInTranslationUnit(Rest, End))
    return true;
  auto Next = llvm::partition_point(Parts, [&](SourceRange Part) {
    return SM.isBeforeInTranslationUnit(Part.getEnd(), Text.getBegin());
  });
  return Next != Parts.end() && !SM.isBeforeInTranslationUnit(End, Next->getBegin());
}

} // namespace structdb
