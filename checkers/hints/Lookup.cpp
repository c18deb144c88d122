#include "checkers/hints/Lookup.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace structdb {

static const EnumDecl *enumOf(const NamedDecl *Declaration) {
  if (const auto *Typedef = dyn_cast_or_null<TypedefNameDecl>(Declaration))
    Declaration = Typedef->getUnderlyingType()->getAsTagDecl();
  const auto *Enum = dyn_cast_or_null<EnumDecl>(Declaration);
  return Enum && !Enum->isDependentType() ? Enum->getDefinition() : nullptr;
}

std::optional<llvm::APSInt> valueOf(const NamedDecl *Declaration) {
  if (const auto *Item = dyn_cast_or_null<EnumConstantDecl>(Declaration))
    return Item->getInitVal();
  const auto *Variable = dyn_cast_or_null<VarDecl>(Declaration);
  if (!Variable || !Variable->getType().isConstQualified())
    return std::nullopt;
  if (!Variable->getInit() || Variable->getInit()->isValueDependent())
    return std::nullopt;
  const APValue *Value = Variable->evaluateValue();
  return Value && Value->isInt() ? std::optional(Value->getInt()) : std::nullopt;
}

static bool meanTheSame(const NamedDecl *A, const NamedDecl *B, bool Constant) {
  return Constant ? llvm::APSInt::isSameValue(*valueOf(A), *valueOf(B)) : enumOf(A) == enumOf(B);
}

void Lookup::index(const DeclContext *Context) {
  for (const Decl *Child : Context->decls()) {
    if (isa<EnumDecl, EnumConstantDecl, TypedefNameDecl, VarDecl>(Child) &&
        cast<NamedDecl>(Child)->getIdentifier())
      Names[cast<NamedDecl>(Child)->getName()].push_back(cast<NamedDecl>(Child));
    if (const auto *Inner = dyn_cast<DeclContext>(Child))
      index(Inner);
  }
}

static unsigned sharedScopes(const Decl *A, const Decl *B) {
  unsigned Shared = 0;
  for (const DeclContext *Scope = A->getDeclContext(); Scope; Scope = Scope->getParent())
    Shared += Scope->getPrimaryContext()->Encloses(B->getDeclContext());
  return Shared;
}

const NamedDecl *Lookup::find(StringRef Name, bool Constant, const Decl *Where) {
  if (Names.empty())
    index(Ctx.getTranslationUnitDecl());
  size_t Colon = Name.rfind(':');
  std::string Suffix = ("::" + Name).str();
  const NamedDecl *Best = nullptr;
  unsigned BestRank = 0;
  for (const NamedDecl *Candidate : Names.lookup(Name.substr(Colon + 1))) {
    std::string Full = "::" + Candidate->getQualifiedNameAsString();
    if (!(Constant ? valueOf(Candidate).has_value() : enumOf(Candidate) != nullptr) ||
        !StringRef(Full).consume_back(Suffix))
      continue;
    bool Visible =
        Where && Candidate->getDeclContext()->getRedeclContext()->Encloses(Where->getDeclContext());
    unsigned Rank = 1 + Visible + (Where ? 2 * sharedScopes(Candidate, Where) : 0);
    if (Rank > BestRank)
      Best = Candidate;
    else if (Rank == BestRank && Best && !meanTheSame(Best, Candidate, Constant))
      Best = nullptr;
    BestRank = std::max(Rank, BestRank);
  }
  return Best;
}

const EnumDecl *Lookup::enumeration(StringRef Name, const Decl *Where) {
  return enumOf(find(Name, /*Constant=*/false, Where));
}

const NamedDecl *Lookup::constant(StringRef Name, const Decl *Where) {
  return find(Name, /*Constant=*/true, Where);
}

} // namespace structdb
