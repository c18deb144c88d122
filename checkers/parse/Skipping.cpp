#include "checkers/parse/Skipping.h"

#include "checkers/parse/Directives.h"

using namespace clang;

namespace structdb {

// `Budget` counts macros, which ends both cycles and explosions.
static bool isTypeless(const IdentifierInfo *Word, Preprocessor &PP, unsigned &Budget) {
  const MacroInfo *Macro = Word->hasMacroDefinition() ? PP.getMacroInfo(Word) : nullptr;
  static const tok::TokenKind AboutTypes[] = {
      tok::kw_struct,      tok::kw_union,          tok::kw_enum,
      tok::kw_typedef,     tok::kw__Static_assert, tok::kw_static_assert,
      tok::kw___attribute, tok::kw_static,         tok::kw_extern};
  if (llvm::is_contained(AboutTypes, Word->getTokenID()))
    return false;
  if (Macro && (!Budget-- || Word->isStr("_Pragma")))
    return false;
  int Depth = 0;
  for (const Token &Part : Macro ? Macro->tokens() : ArrayRef<Token>()) {
    Depth += Part.is(tok::l_brace) - Part.is(tok::r_brace);
    if (Depth < 0 || Part.is(tok::hashhash))
      return false;
    if (Part.getIdentifierInfo() && !isTypeless(Part.getIdentifierInfo(), PP, Budget))
      return false;
  }
  return Depth == 0;
}

bool canSkipBody(const Decl *Function, Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  SourceLocation End = Function->getEndLoc();
  if (!End.isFileID() || SM.isWrittenInMainFile(End))
    return false;
  Lexer Raw = rawLexerAt(End, SM, PP.getLangOpts());
  Token Next{};
  Raw.LexFromRawLexer(Next); // the declarator's last token
  unsigned Budget = 500;
  int Depth = 0;
  do {
    Raw.LexFromRawLexer(Next);
    if (Next.isOneOf(tok::eof, tok::hash) || (!Depth && Next.isNot(tok::l_brace)))
      return false;
    if (Next.is(tok::raw_identifier) && !isTypeless(PP.LookUpIdentifierInfo(Next), PP, Budget))
      return false;
    Depth += Next.is(tok::l_brace) - Next.is(tok::r_brace);
  } while (Depth);
  return true;
}

} // namespace structdb
