#include "checkers/hints/Expander.h"

#include "checkers/parse/Directives.h"

using namespace clang;

namespace structdb {

// The file has ended, so each stream of tokens ends in several EOFs, for the parser's lookahead.
// The last is marked.
constexpr size_t EndCount = 8;
static const char LastEndMark = 0;

bool namesCountedBy(StringRef Name) {
  std::string Lower = Name.rtrim('_').lower();
  return StringRef(Lower).consume_back("counted_by");
}

TokenList Expander::lex(SourceLocation Begin, SourceLocation End) {
  Lexer Raw = rawLexerAt(Begin, PP.getSourceManager(), PP.getLangOpts());
  TokenList Found;
  bool InDirective = false;
  Token Next{};
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof); Raw.LexFromRawLexer(Next)) {
    if (Next.isAtStartOfLine())
      InDirective = Next.is(tok::hash);
    if (InDirective)
      continue;
    if (End < Next.getLocation() && Next.isOneOf(tok::semi, tok::r_brace))
      break;
    if (Next.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Next);
    Found.push_back(Next);
  }
  return Found;
}

TokenList Expander::lex(StringRef Text) {
  Token Holder{};
  Holder.startToken();
  PP.CreateString(Text, Holder);
  const char *Start = PP.getSourceManager().getCharacterData(Holder.getLocation());
  Lexer Raw(Holder.getLocation(), PP.getLangOpts(), Start, Start, Start + Text.size());
  TokenList Found;
  Token Next{};
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof); Raw.LexFromRawLexer(Next)) {
    if (Next.is(tok::raw_identifier))
      PP.LookUpIdentifierInfo(Next);
    Found.push_back(Next);
  }
  return Found;
}

// `expand` defines macros itself, so the histories of the source's macros are read once, before it
// does.
void Expander::survey() {
  if (std::exchange(Surveyed, true))
    return;
  for (const auto &Entry : PP.macros(/*IncludeExternalMacros=*/false)) {
    auto *Name = const_cast<IdentifierInfo *>(Entry.first);
    MacroDirective *Last = PP.getLocalMacroDirectiveHistory(Name);
    if (Name->isStr("_Pragma") || namesCountedBy(Name->getName())) {
      Changed[Name];
      continue;
    }
    for (MacroDirective *Each = Last && Last->getPrevious() ? Last : nullptr; Each;
         Each = Each->getPrevious()) {
      auto *Definition = dyn_cast<DefMacroDirective>(Each);
      Changed[Name].insert(Changed[Name].begin(),
                           {Each->getLocation(), Definition ? Definition->getInfo() : nullptr});
    }
  }
}

bool Expander::isBefore(SourceLocation Loc, SourceLocation Where) const {
  const SourceManager &SM = PP.getSourceManager();
  if (Loc.isInvalid() || Where.isInvalid())
    return true;
  return SM.isBeforeInTranslationUnit(SM.getExpansionLoc(Loc), SM.getExpansionLoc(Where));
}

MacroInfo *Expander::definitionAt(const History &Changes, SourceLocation Where, bool OrNext) const {
  MacroInfo *Macro = nullptr;
  for (const Change &Each : Changes)
    if (isBefore(Each.Loc, Where) || (OrNext && !Macro))
      Macro = Each.Macro;
    else
      break;
  return Macro;
}

bool Expander::isMacroAt(const IdentifierInfo *Name, SourceLocation Where) {
  survey();
  auto Found = Changed.find(const_cast<IdentifierInfo *>(Name));
  if (Found != Changed.end())
    return definitionAt(Found->second, Where, /*OrNext=*/false);
  const MacroInfo *Macro = PP.getMacroInfo(Name);
  return Macro && isBefore(Macro->getDefinitionLoc(), Where);
}

void Expander::define(IdentifierInfo *Name, MacroInfo *Macro) {
  if (PP.getMacroInfo(Name) == Macro)
    return;
  if (Macro)
    PP.appendDefMacroDirective(Name, Macro);
  else
    PP.appendMacroDirective(Name, new (PP.getPreprocessorAllocator()) UndefMacroDirective(
                                      PP.getMacroInfo(Name)->getDefinitionLoc()));
}

void Expander::enter(ArrayRef<Token> Text, bool Expands) {
  auto Stream = std::make_unique<Token[]>(Text.size() + EndCount);
  Token End{};
  End.startToken();
  End.setKind(tok::eof);
  End.setLocation(Text.empty() ? SourceLocation() : Text.back().getLocation());
  std::fill_n(llvm::copy(Text, Stream.get()), EndCount, End);
  Stream[Text.size() + EndCount - 1].setEofData(&LastEndMark);
  PP.EnterTokenStream(std::move(Stream), Text.size() + EndCount, /*DisableMacroExpansion=*/!Expands,
                      /*IsReinject=*/!Expands);
}

void Expander::leave(Token Last) {
  while (Last.isNot(tok::eof) || Last.getEofData() != &LastEndMark)
    PP.Lex(Last);
}

TokenList Expander::expand(ArrayRef<Token> Text, SourceLocation Where) {
  survey();
  std::vector<MacroInfo *> AtTheEnd;
  for (const auto &[Name, Changes] : Changed) {
    AtTheEnd.push_back(PP.getMacroInfo(Name));
    define(Name, definitionAt(Changes, Where, /*OrNext=*/true));
  }
  enter(Text, /*Expands=*/true);
  TokenList Expanded;
  Token Next{};
  for (PP.Lex(Next); Next.isNot(tok::eof); PP.Lex(Next))
    Expanded.push_back(Next);
  leave(Next);
  size_t Index = 0;
  for (const auto &Entry : Changed)
    define(Entry.first, AtTheEnd[Index++]);
  return Expanded;
}

} // namespace structdb
