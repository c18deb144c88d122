// Decides whether a unit's types can be trusted in spite of errors.
#include "checkers/parse/Diagnostics.h"

#include "checkers/parse/Directives.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;

namespace structdb {
namespace {

struct Survey {
  std::vector<SourceRange> Types; // and static assertions, which speak of types
  std::vector<std::pair<SourceRange, Decl *>> Code;
  llvm::DenseSet<SourceLocation> TypeBraces;
  std::vector<SourceRange> InvalidTypes;

  void visit(DeclContext *Context);
  void visitCode(Decl *Declaration);
};

} // namespace

void Survey::visitCode(Decl *Declaration) {
  if (auto *Function = dyn_cast<FunctionDecl>(Declaration)) {
    if (Function->doesThisDeclarationHaveABody() && Function->getBody())
      Code.emplace_back(Function->getBody()->getSourceRange(), Function);
  } else if (auto *Variable = dyn_cast<VarDecl>(Declaration)) {
    if (Variable->isFileVarDecl() && Variable->hasInit())
      Code.emplace_back(Variable->getInit()->getSourceRange(), Variable);
  } else if (isa<FileScopeAsmDecl>(Declaration)) {
    Code.emplace_back(Declaration->getSourceRange(), Declaration);
  }
}

void Survey::visit(DeclContext *Context) {
  for (Decl *Child : Context->decls()) {
    if (auto *Template = dyn_cast<TemplateDecl>(Child); Template && Template->getTemplatedDecl())
      Child = Template->getTemplatedDecl();
    if (isa<TypeDecl, FieldDecl, EnumConstantDecl, StaticAssertDecl>(Child) &&
        !Child->isImplicit()) {
      if (Child->isInvalidDecl() && !isa<StaticAssertDecl>(Child))
        InvalidTypes.push_back(Child->getSourceRange());
      Types.push_back(Child->getSourceRange());
    }
    if (auto *Tag = dyn_cast<TagDecl>(Child))
      TypeBraces.insert(Tag->getBraceRange().getBegin());
    visitCode(Child);
    if (auto *Inner = dyn_cast<DeclContext>(Child))
      visit(Inner);
  }
}

static bool contains(const SourceManager &SM, SourceRange Range, SourceLocation Loc) {
  if (Range.isInvalid())
    return false;
  CharSourceRange Expanded = SM.getExpansionRange(Range);
  return SM.isPointWithin(SM.getExpansionLoc(Loc), Expanded.getBegin(), Expanded.getEnd());
}

// After an error the parser skips ahead, for example over a whole nested function.
static bool skippedAType(const ASTContext &Ctx, const Survey &Found, SourceRange Range) {
  const SourceManager &SM = Ctx.getSourceManager();
  CharSourceRange Expanded = SM.getExpansionRange(Range);
  Lexer Raw = rawLexerAt(Expanded.getBegin(), SM, Ctx.getLangOpts());
  Token Next{};
  int SinceKeyword = 3;
  while (!Raw.LexFromRawLexer(Next) && Next.getLocation() < Expanded.getEnd()) {
    if (Next.is(tok::l_brace) && SinceKeyword < 2 && !Found.TypeBraces.count(Next.getLocation()))
      return true;
    StringRef Word = Next.is(tok::raw_identifier) ? Next.getRawIdentifier() : "";
    if (Word == "struct" || Word == "union" || Word == "enum")
      SinceKeyword = 0;
    else
      SinceKeyword = Word.empty() ? 3 : SinceKeyword + 1;
  }
  return false;
}

// Wherever they stand, these leave every type whole. GCC accepts them, if need be with
// -fpermissive.
static bool isHarmlessAnywhere(const StoredDiagnostic &Error) {
  static const unsigned Harmless[] = {diag::err_asm_unknown_register_name,
                                      diag::err_asm_invalid_global_var_reg,
                                      diag::err_asm_register_size_mismatch,
                                      diag::err_builtin_definition,
                                      diag::err_init_element_not_constant,
                                      diag::err_non_asm_stmt_in_naked_function,
                                      diag::err_asm_naked_parm_ref,
                                      diag::err_section_conflict,
                                      diag::err_alias_is_definition,
                                      diag::err_member_extra_qualification,
                                      diag::err_constexpr_var_requires_const_init,
                                      diag::err_static_assert_expression_is_not_constant};
  bool IsAboutMalloc = Error.getID() == diag::err_attribute_wrong_number_arguments &&
                       Error.getMessage().contains("malloc");
  return IsAboutMalloc || llvm::is_contained(Harmless, Error.getID());
}

static bool isPreprocessorError(unsigned ID) {
  // GCC takes 'é' for several characters. That harms no more than the expression that it is in.
  if (ID == diag::err_character_too_large)
    return false;
  return ID >= diag::DIAG_START_LEX && ID < diag::DIAG_START_PARSE;
}

static const std::pair<SourceRange, Decl *> *codeAround(const SourceManager &SM,
                                                        const Survey &Found, SourceLocation Loc) {
  auto Code = llvm::find_if(Found.Code, [&](auto &Part) { return contains(SM, Part.first, Loc); });
  return Code == Found.Code.end() ? nullptr : &*Code;
}

static Harm judge(const ASTContext &Ctx, const Survey &Found, const StoredDiagnostic &Error) {
  const SourceManager &SM = Ctx.getSourceManager();
  SourceLocation Loc = Error.getLocation();
  if (Error.getLevel() == DiagnosticsEngine::Fatal || Loc.isInvalid() ||
      isPreprocessorError(Error.getID()))
    return Harm::Certain;
  if (isHarmlessAnywhere(Error))
    return Harm::None;
  const auto *Code = codeAround(SM, Found, Loc);
  // An unclosed brace makes a body swallow the rest of the file.
  if (!Code || Error.getID() == diag::err_expected)
    return Harm::Possible;
  if (skippedAType(Ctx, Found, Code->first))
    return Harm::Certain;
  // A local record of variable size has no layout to store, but GCC may find the size constant.
  // A nested function may get a type from a macro.
  if (Error.getID() == diag::err_typecheck_field_variable_size ||
      Error.getID() == diag::err_function_definition_not_allowed)
    return Harm::Unlikely;
  // A class around a method's body is not touched by it; a type inside the body is.
  bool IsInLocalType = llvm::any_of(Found.Types, [&](SourceRange Type) {
    return contains(SM, Type, Loc) && contains(SM, Code->first, Type.getBegin());
  });
  return IsInLocalType ? Harm::Possible : Harm::None;
}

Harm recover(ASTContext &Ctx, ArrayRef<StoredDiagnostic> Errors) {
  const SourceManager &SM = Ctx.getSourceManager();
  Survey Found;
  Found.visit(Ctx.getTranslationUnitDecl());
  Harm Worst = Harm::None;
  llvm::DenseSet<Decl *> Broken;
  llvm::DenseSet<Decl *> WithVariableRecords;
  for (const StoredDiagnostic &Error : Errors) {
    Worst = std::max(Worst, judge(Ctx, Found, Error));
    if (Worst == Harm::Certain)
      return Worst;
    const auto *Code = codeAround(SM, Found, Error.getLocation());
    if (Code)
      Broken.insert(Code->second);
    if (Code && Error.getID() == diag::err_typecheck_field_variable_size)
      WithVariableRecords.insert(Code->second);
  }
  for (SourceRange Type : Found.InvalidTypes) {
    const auto *Code = codeAround(SM, Found, Type.getBegin());
    if (!Code || !WithVariableRecords.count(Code->second))
      Worst = Harm::Possible;
  }
  for (Decl *Declaration : Broken)
    if (auto *Function = dyn_cast<FunctionDecl>(Declaration))
      Function->setBody(new (Ctx) CompoundStmt(Function->getLocation()));
  return Worst;
}

} // namespace structdb
