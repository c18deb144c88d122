// Finds declarations that depend on a value which Clang and the real compiler may not share.
#include "Compat.h"
#include "Measurer.h"

#include "clang/AST/Expr.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace structdb {

const char *Measurer::doubt(const Stmt *Expression) {
  if (!Expression)
    return nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Expression)) {
    const ValueDecl *Value = Reference->getDecl();
    return doubt(isa<EnumConstantDecl>(Value) ? cast<Decl>(Value->getDeclContext()) : Value);
  }
  if (const auto *Trait = dyn_cast<UnaryExprOrTypeTraitExpr>(Expression)) {
    QualType Type = Trait->getTypeOfArgument().getNonReferenceType();
    if (Type->isDependentType() || Type->isIncompleteType() || !Type->isObjectType() ||
        !Type->isConstantSizeType())
      return nullptr;
    structdb_extent Real = measure(Type);
    if (Trait->getKind() == UETT_SizeOf ? Real.size_bits != Ctx.getTypeSize(Type)
                                        : Real.align_bits != Ctx.getTypeAlign(Type))
      return "it depends on a sizeof or alignof for which Clang and the real compiler differ";
    if (const char *Why = doubt(Type->getBaseElementTypeUnsafe()->getAsTagDecl()))
      return Why;
    return Trait->isArgumentType() ? doubt(Trait->getArgumentTypeInfo())
                                   : doubt(Trait->getArgumentExpr());
  }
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
  if (compat::DefaultedMembersArePOD || !Class || Class->isPOD() || Class->isDynamicClass() ||
      Class->getNumBases() || Class->hasInClassInitializer() || Class->hasPrivateFields() ||
      Class->hasProtectedFields())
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

// Whether a class is POD decides if its tail padding is reused, and if `packed` moves it.
const char *Measurer::doubtAboutPOD(const RecordDecl *Record) {
  const char *Why = "it holds a class with defaulted special members, which GCC and this Clang lay "
                    "out differently";
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  if (!Class || !Abi.gcc)
    return nullptr;
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    const ASTRecordLayout &Given = Ctx.getASTRecordLayout(Parent);
    if (isPODOnlyForGcc(Parent) && !Parent->isEmpty() &&
        Given.getNonVirtualSize() != Given.getSize())
      return Why;
  }
  for (const FieldDecl *Field : Class->fields())
    if (isPacked(Class) && measure(Field->getType()).align_bits > 8 &&
        isPODOnlyForGcc(Field->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl()))
      return Why;
  return nullptr;
}

static bool holdsAtomic(const RecordDecl *Record) {
  return Record && llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
           const Type *Element = Field->getType()->getBaseElementTypeUnsafe();
           return Element->isAtomicType() || holdsAtomic(Element->getAsRecordDecl());
         });
}

// On i386, GCC lowers a small record's alignment to 4 if it keeps the record in one machine mode.
const char *Measurer::doubtAboutMode(const FieldDecl *Field) {
  const RecordDecl *Held = Field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
  uint64_t LoweredBits = Abi.scalars[STRUCTDB_SCALAR_LONG_LONG].align_bits;
  if (!Abi.gcc || !Held || LoweredBits >= structdb_layout_atomic(&Abi, {64, 8}).align_bits)
    return nullptr;
  structdb_extent Extent = layout(Held).Extent;
  return Extent.align_bits > LoweredBits && Extent.size_bits <= 128 && holdsAtomic(Held)
             ? "on this target GCC's alignment of a small record with an _Atomic member varies"
             : nullptr;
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
    if ((hasMark(Typedef, "big-endian") || hasMark(Typedef, "little-endian")) && Tag &&
        Tag->getTypedefNameForAnonDecl() != Typedef)
      return "a typedef gives a record a second byte order, which the database cannot hold";
    Consider(Typedef->getTypeSourceInfo());
  } else if (const auto *Field = dyn_cast<FieldDecl>(Declaration)) {
    Why = Why ? Why : doubtAboutMode(Field);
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
