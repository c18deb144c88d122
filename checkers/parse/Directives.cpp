#include "checkers/parse/Directives.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace structdb {

Lexer rawLexerAt(SourceLocation Loc, const SourceManager &SM, const LangOptions &Language) {
  auto [File, Offset] = SM.getDecomposedLoc(Loc);
  StringRef Buffer = SM.getBufferData(File);
  return {SM.getLocForStartOfFile(File), Language, Buffer.begin(), Buffer.begin() + Offset,
          Buffer.end()};
}

SmallVector<Token, 8> conditionWords(Preprocessor &PP, SourceLocation Loc) {
  Lexer Raw = rawLexerAt(Loc, PP.getSourceManager(), PP.getLangOpts());
  SmallVector<Token, 8> Words;
  Token Next{};
  Raw.LexFromRawLexer(Next); // the directive's name
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof) && !Next.isAtStartOfLine();
       Raw.LexFromRawLexer(Next)) {
    if (Next.isNot(tok::raw_identifier))
      continue;
    PP.LookUpIdentifierInfo(Next);
    Words.push_back(Next);
  }
  return Words;
}

std::string pragmaWords(const Preprocessor &PP, PragmaIntroducerKind Introducer) {
  const auto *Current = static_cast<const Lexer *>(PP.getCurrentLexer());
  if (!Current || Introducer == PIK___pragma)
    return "";
  Lexer Raw(SourceLocation(), PP.getLangOpts(), Current->getBuffer().begin(),
            Current->getBufferLocation(), Current->getBuffer().end());
  std::string Text;
  Token Next{};
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof) && (Text.empty() || !Next.isAtStartOfLine());
       Raw.LexFromRawLexer(Next)) {
    Text += Text.empty() ? "" : " ";
    Text.append(Raw.getBufferLocation() - Next.getLength(), Next.getLength());
  }
  return Text;
}

} // namespace structdb
