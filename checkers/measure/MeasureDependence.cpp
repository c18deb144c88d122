// Where nothing names the compiler: finds the declarations that GCC might lay out otherwise than
// Clang. docs/compilers.md lists the differences that these tests stand for.
#include "checkers/measure/Measurer.h"
#include "checkers/support/Compat.h"
#include "frontend/layout/portable.h"

#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace structdb {

// On these, the two give C's own types the same sizes and alignments.
static bool agreesOnScalars(const llvm::Triple &Triple) {
  return Triple.isARM() || Triple.isThumb() || Triple.isAArch64() || Triple.isRISCV() ||
         Triple.isX86();
}

// GCC for bare-metal Arm makes each enum as small as it can.
bool Measurer::hasDisputedSize(const EnumDecl *Enum) const {
  const TargetInfo &Target = Ctx.getTargetInfo();
  const llvm::Triple &Triple = Target.getTriple();
  bool GccShortens = (Triple.isARM() || Triple.isThumb()) && !Triple.isOSLinux() &&
                     !Triple.isOSDarwin() && Target.getABI() != "aapcs-linux";
  if (!GccShortens || Ctx.getLangOpts().ShortEnums)
    return false;
  if (Enum->isFixed() || Enum->hasAttr<PackedAttr>())
    return false;
  bool HasSign = Enum->getNumNegativeBits();
  return std::max(Enum->getNumPositiveBits() + HasSign, Enum->getNumNegativeBits()) <= 16;
}

static bool hasDisputedAttribute(const Decl *Declaration) {
  unsigned AlignedCount = 0;
  for (const Attr *Attribute : Declaration->attrs()) {
    if (!isa<PackedAttr, AlignedAttr>(Attribute))
      continue;
    structdb_layout_attribute Described =
        describeAttribute(Declaration, cast<InheritableAttr>(Attribute));
    if (Described.on_forward_declaration || Described.place >= STRUCTDB_ATTRIBUTE_ON_TYPE)
      return true;
    const auto *Aligned = dyn_cast<AlignedAttr>(Attribute);
    if (!Aligned)
      continue;
    bool HasNoNumber = Aligned->isAlignmentExpr() && !Aligned->getAlignmentExpr();
    bool IsSecondOnType = ++AlignedCount > 1 && !Described.on_member;
    if (HasNoNumber || IsSecondOnType || isa<EnumDecl>(Declaration))
      return true;
  }
  return false;
}

static bool hasAlignedTypedef(QualType Type, const ASTContext &Ctx) {
  return Ctx.getTypeAlign(Type) != Ctx.getTypeAlign(Type.getCanonicalType());
}

static bool isDisputedType(QualType Type, const ASTContext &Ctx) {
  QualType Element = Type;
  while (const ArrayType *Array = Element->getAsArrayTypeUnsafe()) {
    Element = Array->getElementType();
    if (!plainElement(Element).isNull() && hasAlignedTypedef(Element, Ctx))
      return true;
  }
  if (const auto *Atomic = Element->getAs<AtomicType>())
    return !Atomic->getValueType()->isBuiltinType() || Ctx.getTypeSize(Element) > 32;
  if (Element->isVectorType() || Element->isFixedPointType())
    return true;
  if (agreesOnScalars(Ctx.getTargetInfo().getTriple()) || Element->isRecordType())
    return false;
  bool IsWideFloat =
      Element->isFloatingType() && !Element->isSpecificBuiltinType(BuiltinType::Float);
  return IsWideFloat || Ctx.getTypeAlign(Element.getCanonicalType()) > 8;
}

bool Measurer::hasDisputedPlace(const FieldDecl *Field) {
  const RecordDecl *Record = Field->getParent();
  QualType Type = Field->getType();
  if (Type->isDependentType() || Record->isInvalidDecl())
    return false;
  bool PacksAll = Ctx.getLangOpts().PackStruct;
  bool AsksAlignment = Field->hasAttr<AlignedAttr>() || hasAlignedTypedef(Type, Ctx);
  if (PacksAll && (AsksAlignment || Record->hasAttr<MaxFieldAlignmentAttr>()))
    return true;
  if (Field->isBitField())
    return PacksAll || AsksAlignment || Record->isMsStruct(Ctx) ||
           !agreesOnScalars(Ctx.getTargetInfo().getTriple());
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  bool PacksNonPOD = Class && !Class->isPOD() && isPacked(Record);
  return PacksNonPOD || Field->hasAttr<NoUniqueAddressAttr>() || isDisputedType(Type, Ctx);
}

static bool hasDisputedBase(const Decl *Declaration) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Declaration);
  return Class && Class->hasDefinition() &&
         llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
           return Parent && !Parent->isEmpty() &&
                  (isPODOnlyForGcc(Parent) || Class->hasAttr<PackedAttr>());
         });
}

const char *Measurer::dependence(const Decl *Declaration) {
  const auto *Field = dyn_cast<FieldDecl>(Declaration);
  if (!Field && Guess->isInCompilersHeader(Declaration->getLocation()))
    return structdb_doubt_of_dependence(STRUCTDB_DEPENDS_ON_HEADER);
  if (!Field && Guess->usesCompilersMacros(Declaration))
    return structdb_doubt_of_dependence(STRUCTDB_DEPENDS_ON_MACRO);
  if (hasDisputedAttribute(Declaration))
    return structdb_doubt_of_dependence(STRUCTDB_DEPENDS_ON_ATTRIBUTE);
  if (Field ? hasDisputedPlace(Field) : hasDisputedBase(Declaration))
    return structdb_doubt_of_dependence(STRUCTDB_DEPENDS_ON_MEMBER);
  return nullptr;
}

} // namespace structdb
