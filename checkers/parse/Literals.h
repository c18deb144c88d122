// Gives string and character literals their values in the execution character sets.
#ifndef STRUCTDB_CHECKERS_PARSE_LITERALS_H
#define STRUCTDB_CHECKERS_PARSE_LITERALS_H

#include "frontend/toolchain/charset.h"
#include "clang/Lex/Preprocessor.h"

namespace structdb {

class LiteralConverter {
public:
  LiteralConverter(clang::Preprocessor &PP, const structdb_profile &Profile, const char *&Doubt)
      : PP(PP), Charsets(structdb_charsets_of(&Profile)), Doubt(Doubt) {}

  bool isNeeded() const { return Charsets.narrow || Charsets.wide; }

  // Takes each token that the parser gets.
  void take(clang::Token &Next);
  void convert(clang::Token &Literal);

private:
  bool isMessage(const clang::Token &Next);

  clang::Preprocessor &PP;
  structdb_charsets Charsets;
  const char *&Doubt;
  clang::tok::TokenKind Previous = clang::tok::unknown;
  clang::tok::TokenKind Construct =
      clang::tok::unknown; // the asm, attribute or assertion we are in
  unsigned Depth = 0;
  bool InMessage = false;
};

} // namespace structdb
#endif
