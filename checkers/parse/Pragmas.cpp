#include "checkers/parse/Pragmas.h"

#include "clang/Lex/Lexer.h"

using namespace clang;

namespace structdb {

PragmaTracker::PragmaTracker(Preprocessor &PP, const structdb_abi &Abi) : PP(PP) {
  structdb_pragmas_init(&Pragmas, &Abi);
  Initial = Pragmas.state;
}

PragmaTracker::~PragmaTracker() {
  structdb_pragmas_deinit(&Pragmas);
}

// Reads the rest of the directive with a lexer of its own, which expands nothing.
static std::string remainingTokens(const Lexer &Current, const LangOptions &Language) {
  Lexer Raw(SourceLocation(), Language, Current.getBuffer().begin(), Current.getBufferLocation(),
            Current.getBuffer().end());
  std::string Text;
  Token Next{};
  for (Raw.LexFromRawLexer(Next); Next.isNot(tok::eof) && (Text.empty() || !Next.isAtStartOfLine());
       Raw.LexFromRawLexer(Next)) {
    Text += Text.empty() ? "" : " ";
    Text.append(Raw.getBufferLocation() - Next.getLength(), Next.getLength());
  }
  return Text;
}

void PragmaTracker::PragmaDirective(SourceLocation Loc, PragmaIntroducerKind Introducer) {
  const auto *Current = static_cast<const Lexer *>(PP.getCurrentLexer());
  if (!Current || Introducer == PIK___pragma)
    return;
  structdb_pragma_state Before = Pragmas.state;
  if (!structdb_pragmas_apply(&Pragmas, remainingTokens(*Current, PP.getLangOpts()).c_str()))
    Ignored.push_back(Loc);
  if (Before.pack_bits != Pragmas.state.pack_bits || Before.reversed != Pragmas.state.reversed)
    Changes.emplace_back(Loc, Pragmas.state);
}

structdb_pragma_state PragmaTracker::stateAt(SourceLocation Loc) const {
  if (Loc.isInvalid())
    return Pragmas.state;
  auto After = llvm::partition_point(Changes, [&](const auto &Change) {
    return PP.getSourceManager().isBeforeInTranslationUnit(Change.first, Loc);
  });
  return After == Changes.begin() ? Initial : std::prev(After)->second;
}

} // namespace structdb
