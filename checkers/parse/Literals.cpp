#include "checkers/parse/Literals.h"

#include "checkers/support/Core.h"

using namespace clang;

namespace structdb {

// Text that is addressed to the compiler itself is not converted.
bool LiteralConverter::isMessage(const Token &Next) {
  bool IsAssertion = Construct == tok::kw__Static_assert || Construct == tok::kw_static_assert;
  if (!Depth &&
      Next.isOneOf(tok::kw_asm, tok::kw___attribute, tok::kw__Static_assert, tok::kw_static_assert))
    Construct = Next.getKind();
  else if (Construct != tok::unknown && Next.is(tok::l_paren))
    ++Depth;
  else if (Depth && Next.is(tok::r_paren) && !--Depth)
    Construct = tok::unknown;
  if (IsAssertion)
    InMessage = Depth && (InMessage || (Depth == 1 && Next.is(tok::comma)));
  else
    InMessage = Construct != tok::unknown;
  return InMessage || Previous == tok::kw_extern || Previous == tok::kw_operator;
}

void LiteralConverter::convert(Token &Literal) {
  char *Respelled = nullptr;
  if (!structdb_charsets_respell(&Charsets, PP.getSpelling(Literal).c_str(), &Respelled))
    Doubt = "its unit has a literal that cannot be converted to the execution character set";
  if (!Respelled)
    return;
  Literal.clearFlag(Token::NeedsCleaning);
  PP.CreateString(adopt(Respelled), Literal, Literal.getLocation(), Literal.getLocation());
}

void LiteralConverter::take(Token &Next) {
  bool IsText = Next.isLiteral() && Next.isNot(tok::numeric_constant);
  if (!isMessage(Next) && IsText) {
    bool JoinsOtherKind = tok::isStringLiteral(Previous) && Next.isNot(Previous);
    if (JoinsOtherKind)
      Doubt = "its unit joins literals of two kinds, under another execution character set";
    convert(Next);
  }
  Previous = Next.getKind();
}

} // namespace structdb
