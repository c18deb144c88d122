#include "checkers/forward/Comments.h"

#include "checkers/support/Core.h"
#include "frontend/comments/comment.h"
#include "library/base/text.h"

#include "clang/AST/DeclCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Regex.h"

#include <optional>

using namespace clang;

namespace structdb {

static const EnumDecl *enumOf(const NamedDecl *Declaration) {
  if (const auto *Typedef = dyn_cast_or_null<TypedefNameDecl>(Declaration))
    Declaration = Typedef->getUnderlyingType()->getAsTagDecl();
  const auto *Enum = dyn_cast_or_null<EnumDecl>(Declaration);
  return Enum && !Enum->isDependentType() ? Enum->getDefinition() : nullptr;
}

static std::optional<llvm::APSInt> valueOf(const NamedDecl *Declaration) {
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

void CommentReader::index(const DeclContext *Context) {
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

// A hint may name what is declared after it. The nearest declaration wins, and a tie finds nothing.
const NamedDecl *CommentReader::find(StringRef Name, bool Constant) {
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
    bool Visible = Current && Candidate->getDeclContext()->getRedeclContext()->Encloses(
                                  Current->getDeclContext());
    unsigned Rank = 1 + Visible + (Current ? 2 * sharedScopes(Candidate, Current) : 0);
    if (Rank > BestRank)
      Best = Candidate;
    else if (Rank == BestRank && Best && !meanTheSame(Best, Candidate, Constant))
      Best = nullptr;
    BestRank = std::max(Rank, BestRank);
  }
  return Best;
}

bool CommentReader::constant(StringRef Name, uint64_t &Value, unsigned Depth) {
  const MacroInfo *Macro = PP.getMacroInfo(PP.getIdentifierInfo(Name));
  if (Macro && Macro->isObjectLike() && Depth < 16) {
    std::string Text;
    for (const Token &Part : Macro->tokens())
      if (!Part.isOneOf(tok::l_paren, tok::r_paren))
        Text += PP.getSpelling(Part);
    StringRef Digits = StringRef(Text).rtrim("uUlL");
    bool Negative = Digits.consume_front("-");
    if (!Digits.getAsInteger(0, Value)) {
      Value = Negative ? 0 - Value : Value;
      return true;
    }
    if (Text != Name)
      return !Text.empty() && constant(Text, Value, Depth + 1);
  }
  std::optional<llvm::APSInt> Found = valueOf(find(Name, /*Constant=*/true));
  if (Found)
    Value = Found->extOrTrunc(64).getZExtValue();
  return Found.has_value();
}

structdb_reading CommentReader::readAround(SourceLocation Begin, SourceLocation Brace,
                                           SourceLocation End, unsigned Place) {
  const SourceManager &SM = Ctx.getSourceManager();
  Begin = SM.getExpansionLoc(Begin);
  End = SM.getExpansionRange(End).getEnd();
  FileID File = SM.getFileID(Begin);
  if (Begin.isInvalid() || SM.getFileID(End) != File)
    return {};
  StringRef Buffer = SM.getBufferData(File);
  structdb_source Source = {Buffer.begin(), Buffer.end()};
  Owned<GString> Text(g_string_new(nullptr));
  structdb_comments Found = {Text.get(), nullptr};
  structdb_comments_before(&Found, Source, SM.getCharacterData(Begin));
  if (Brace.isValid() && Brace.isFileID() && SM.getFileID(Brace) == File)
    structdb_comments_inside(&Found, Source, SM.getCharacterData(Brace) + 1);
  unsigned Length = Lexer::MeasureTokenLength(End, SM, Ctx.getLangOpts());
  structdb_comments_after(&Found, Source, SM.getCharacterData(End) + Length);

  structdb_names Lookup = {this,
                           [](void *Self, const char *Name, uint64_t *Value) {
                             return static_cast<CommentReader *>(Self)->constant(Name, *Value, 0);
                           },
                           [](void *Context, const char *Name) -> structdb_type * {
                             auto *Self = static_cast<CommentReader *>(Context);
                             const NamedDecl *Asking = Self->Current;
                             const EnumDecl *Enum = enumOf(Self->find(Name, /*Constant=*/false));
                             structdb_type *Type = Enum ? Self->ForwardEnum(Enum) : nullptr;
                             Self->Current = Asking;
                             return Type;
                           }};
  structdb_reading Reading = structdb_hints_read(Text->str, Place, &Lookup, &Arena);
  if (Found.hint_at)
    Reading.hints.origin = SM.getComposedLoc(File, Found.hint_at - Source.begin).getRawEncoding();
  return Reading;
}

structdb_reading CommentReader::readLine(SourceLocation Loc) {
  return readAround(Loc, {}, Loc, STRUCTDB_PLACE_SHARED);
}

// The record or enum that is defined in the declaration's own type, if any.
static const TagDecl *definedWithin(const NamedDecl *Declaration, QualType Type) {
  while (Type->isPointerType() || Type->isArrayType())
    Type = QualType(Type->getPointeeOrArrayElementType(), 0);
  const TagDecl *Tag = Type->getAsTagDecl();
  const SourceManager &SM = Declaration->getASTContext().getSourceManager();
  if (!Tag || !Tag->isCompleteDefinition())
    return nullptr;
  if (Tag->getBeginLoc().isInvalid() || Declaration->getBeginLoc().isInvalid())
    return nullptr;
  auto [File, Offset] = SM.getDecomposedExpansionLoc(Tag->getBeginLoc());
  auto [OwnFile, OwnOffset] = SM.getDecomposedExpansionLoc(Declaration->getBeginLoc());
  unsigned NameOffset = SM.getDecomposedExpansionLoc(Declaration->getLocation()).second;
  return File == OwnFile && Offset >= OwnOffset && Offset <= NameOffset ? Tag : nullptr;
}

structdb_reading CommentReader::read(const NamedDecl *Declaration) {
  Current = Declaration;
  const SourceManager &SM = Ctx.getSourceManager();
  SourceLocation Begin = Declaration->getBeginLoc();
  SourceLocation End = Declaration->getEndLoc();
  const auto *Parent = dyn_cast<TagDecl>(Declaration->getLexicalDeclContext());
  // What one macro expands to has one place in the source, and the comments there are the parent's.
  if (Parent && SM.getExpansionLoc(Parent->getBeginLoc()) == SM.getExpansionLoc(Begin))
    return {};
  if (const auto *Tag = dyn_cast<TagDecl>(Declaration)) {
    unsigned Place =
        (Tag->isEnum() ? 0 : STRUCTDB_PLACE_RECORD) | (Parent ? STRUCTDB_PLACE_SHARED : 0);
    return readAround(Tag->getOuterLocStart(), Tag->getBraceRange().getBegin(), End, Place);
  }
  if (const auto *Field = dyn_cast<FieldDecl>(Declaration)) {
    const TagDecl *Inner = definedWithin(Field, Field->getType());
    if (!Inner)
      return readAround(Begin, {}, End, STRUCTDB_PLACE_MEMBER);
    return readAround(Begin, Inner->getBraceRange().getBegin(),
                      Field->isAnonymousStructOrUnion() ? Inner->getEndLoc() : End,
                      STRUCTDB_PLACE_MEMBER | STRUCTDB_PLACE_SHARED);
  }
  const auto *Typedef = dyn_cast<TypedefNameDecl>(Declaration);
  bool Shared = Typedef && definedWithin(Typedef, Typedef->getUnderlyingType());
  return readAround(Begin, {}, End, Shared ? STRUCTDB_PLACE_SHARED : 0);
}

std::string countedBy(const FieldDecl *Field) {
  const SourceManager &SM = Field->getASTContext().getSourceManager();
  auto [File, Offset] = SM.getDecomposedExpansionLoc(Field->getLocation());
  StringRef Rest = SM.getBufferData(File).substr(Offset).split(';').first;
  static const llvm::Regex Attribute(R"(counted_by_*[[:space:]]*\([[:space:]]*([A-Za-z_0-9]+))",
                                     llvm::Regex::IgnoreCase);
  SmallVector<StringRef, 2> Groups;
  return Attribute.match(Rest, &Groups) ? Groups[1].str() : "";
}

} // namespace structdb
