// Finds declarations that depend on a value which Clang and the real compiler may not share.
#include "checkers/measure/Measurer.h"
#include "checkers/support/Compat.h"
#include "frontend/layout/doubt.h"

#include "clang/AST/Expr.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace structdb {

static bool hasKnownSize(QualType Type) {
  if (Type->isDependentType() || Type->isIncompleteType())
    return false;
  return Type->isObjectType() && Type->isConstantSizeType();
}

const char *Measurer::doubtAboutTrait(const UnaryExprOrTypeTraitExpr *Trait) {
  QualType Type = Trait->getTypeOfArgument().getNonReferenceType();
  if (!hasKnownSize(Type))
    return nullptr;
  structdb_extent Real = measure(Type);
  const char *Why = Trait->getKind() == UETT_SizeOf
                        ? structdb_doubt_of_constant(Real.size_bits, Ctx.getTypeSize(Type))
                        : structdb_doubt_of_constant(Real.align_bits, Ctx.getTypeAlign(Type));
  if (!Why)
    Why = doubt(Type->getBaseElementTypeUnsafe()->getAsTagDecl());
  if (Why)
    return Why;
  return Trait->isArgumentType() ? doubt(Trait->getArgumentTypeInfo())
                                 : doubt(Trait->getArgumentExpr());
}

const char *Measurer::doubt(const Stmt *Expression) {
  if (!Expression)
    return nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Expression)) {
    const ValueDecl *Value = Reference->getDecl();
    return doubt(isa<EnumConstantDecl>(Value) ? cast<Decl>(Value->getDeclContext()) : Value);
  }
  if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(Expression))
    return doubtAboutTrait(Trait);
  for (const Stmt *Child : Expression->children())
    if (const char *Why = doubt(Child))
      return Why;
  return nullptr;
}

const char *Measurer::doubt(const TypeSourceInfo *Written) {
  for (TypeLoc Part = Written ? Written->getTypeLoc() : TypeLoc(); Part;
       Part = Part.getNextTypeLoc()) {
    if (Part.getType()->isPointerType() || Part.getType()->isReferenceType())
      break;
    if (auto Array = Part.getAs<ArrayTypeLoc>()) {
      if (const char *Why = doubt(Array.getSizeExpr()))
        return Why;
    } else if (const auto *Typedef = dyn_cast<TypedefType>(Part.getTypePtr())) {
      return doubt(Typedef->getDecl());
    }
  }
  return nullptr;
}

static bool isPODOnlyForGcc(const CXXRecordDecl *Class) {
  if (compat::DefaultedMembersArePOD || !Class || Class->isPOD())
    return false;
  bool HasHiddenFields = Class->hasPrivateFields() || Class->hasProtectedFields();
  if (HasHiddenFields || hasBasesOrVtable(Class) || Class->hasInClassInitializer())
    return false;
  bool Defaulted = false;
  for (const CXXMethodDecl *Method : Class->methods()) {
    if (Method->isImplicit() ||
        !(isa<CXXConstructorDecl, CXXDestructorDecl>(Method) || Method->isCopyAssignmentOperator()))
      continue;
    if (Method->isUserProvided())
      return false;
    Defaulted = true;
  }
  return Defaulted;
}

// Looks for bases and members that are POD only for GCC.
const char *Measurer::doubtAboutPOD(const RecordDecl *Record) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  if (!Class)
    return nullptr;
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    if (!isPODOnlyForGcc(Parent) || Parent->isEmpty())
      continue;
    const ASTRecordLayout &Given = Ctx.getASTRecordLayout(Parent);
    if (const char *Why =
            structdb_doubt_of_pod_base(&Abi, Given.getNonVirtualSize() != Given.getSize()))
      return Why;
  }
  for (const FieldDecl *Field : Class->fields()) {
    if (!isPODOnlyForGcc(Field->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl()))
      continue;
    if (const char *Why =
            structdb_doubt_of_pod_member(&Abi, isPacked(Class), measure(Field->getType())))
      return Why;
  }
  return nullptr;
}

const char *Measurer::doubtAboutHeld(const FieldDecl *Field) {
  const RecordDecl *Held = Field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!Held)
    return nullptr;
  const RecordLayout &Layout = layout(Held);
  return structdb_doubt_of_held_record(&Abi, Layout.Extent, Layout.HoldsAtomic);
}

const char *Measurer::findDoubt(const Decl *Declaration) {
  const char *Why = nullptr;
  auto Consider = [&](auto Part) { Why = Why ? Why : doubt(Part); };
  for (const auto *Aligned : Declaration->specific_attrs<AlignedAttr>()) {
    const Expr *Value = Aligned->isAlignmentExpr() ? Aligned->getAlignmentExpr() : nullptr;
    const auto *Trait =
        Value ? dyn_cast<UnaryExprOrTypeTraitExpr>(Value->IgnoreParenCasts()) : nullptr;
    if (!Trait || Trait->getKind() == UETT_SizeOf || !Trait->isArgumentType())
      Consider(Value);
  }
  if (const auto *Typedef = dyn_cast<TypedefNameDecl>(Declaration)) {
    const TagDecl *Tag = Typedef->getUnderlyingType()->getAsTagDecl();
    bool NamesOtherRecord = Tag && Tag->getTypedefNameForAnonDecl() != Typedef;
    if (const char *Order = structdb_doubt_of_typedef_order(statedOrder(Typedef), NamesOtherRecord))
      return Order;
    Consider(Typedef->getTypeSourceInfo());
  } else if (const auto *Field = dyn_cast<FieldDecl>(Declaration)) {
    Why = Why ? Why : doubtAboutHeld(Field);
    Consider(Field->getTypeSourceInfo());
    Consider(Field->getBitWidth());
  } else if (const auto *Variable = dyn_cast<VarDecl>(Declaration)) {
    Consider(Variable->getTypeSourceInfo());
    Consider(Variable->getType().isConstQualified() ? Variable->getAnyInitializer() : nullptr);
  } else if (const auto *Function = dyn_cast<FunctionDecl>(Declaration)) {
    Consider(Function->isConstexpr() ? Function->getBody() : nullptr);
  } else if (const auto *Enum = dyn_cast<EnumDecl>(Declaration)) {
    for (const EnumConstantDecl *Item : Enum->enumerators())
      Consider(Item->getInitExpr());
  } else if (const auto *Record = dyn_cast<RecordDecl>(Declaration)) {
    Why = Why ? Why : doubtAboutPOD(Record);
    for (const Decl *Member : Record->fields())
      Consider(Member);
  }
  return Why;
}

const char *Measurer::doubt(const Decl *Declaration) {
  if (!Declaration || Declaration->isInvalidDecl())
    return nullptr;
  if (const auto *Record = dyn_cast<RecordDecl>(Declaration))
    if (const char *Why = layout(Record).Doubt)
      return Why;
  if (!Probed)
    return nullptr;
  auto [Known, IsNew] = Doubts.try_emplace(Declaration, nullptr);
  if (!IsNew)
    return Known->second;
  const char *Why = findDoubt(Declaration);
  return Doubts[Declaration] = Why;
}

} // namespace structdb
