// The size and alignment of a type.
#include "Measurer.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace structdb {

bool hasMark(const Decl *Declaration, StringRef Mark) {
  return llvm::any_of(Declaration->specific_attrs<AnnotateAttr>(),
                      [&](const AnnotateAttr *Note) { return Note->getAnnotation() == Mark; });
}

uint64_t Measurer::attributeAlignment(const AlignedAttr *Attribute) {
  if (Attribute->isAlignmentDependent() || Attribute->isAlignmentErrorDependent())
    return 0;
  if (!Probed)
    return Attribute->getAlignment(Ctx);
  if (!Attribute->isAlignmentExpr())
    return measure(Attribute->getAlignmentType()->getType()).align_bits;
  if (!Attribute->getAlignmentExpr())
    return Abi.default_align_bits;
  const auto *Trait =
      dyn_cast<UnaryExprOrTypeTraitExpr>(Attribute->getAlignmentExpr()->IgnoreParenCasts());
  if (Trait && Trait->getKind() != UETT_SizeOf && Trait->isArgumentType()) {
    uint64_t Real = measure(Trait->getArgumentType()).align_bits;
    if (Real != Ctx.getTypeAlign(Trait->getArgumentType()))
      return Real;
  }
  return Attribute->getAlignment(Ctx);
}

uint64_t Measurer::requestedAlignment(const Decl *Declaration) {
  // Rule "last-aligned": on a type GCC keeps the last request, and Clang the greatest.
  bool LastWins = Abi.gcc && !isa<FieldDecl>(Declaration);
  uint64_t Bits = 0;
  for (const auto *Attribute : Declaration->specific_attrs<AlignedAttr>()) {
    // Rule "forward-attribute": in C, GCC ignores attributes on a tag that is not being defined.
    if (isGccC() && Attribute->isInherited() && isa<TagDecl>(Declaration))
      continue;
    uint64_t Asked = attributeAlignment(Attribute);
    Bits = LastWins && Asked && !Attribute->isAlignas() ? Asked : std::max(Bits, Asked);
  }
  return Bits;
}

structdb_extent Measurer::measureBuiltin(const BuiltinType *Type) {
  switch (Type->getKind()) {
  case BuiltinType::Bool: return Abi.scalars[STRUCTDB_SCALAR_BOOL];
  case BuiltinType::WChar_S:
  case BuiltinType::WChar_U: return Abi.scalars[STRUCTDB_SCALAR_WCHAR];
  case BuiltinType::Float: return Abi.scalars[STRUCTDB_SCALAR_FLOAT];
  case BuiltinType::Double: return Abi.scalars[STRUCTDB_SCALAR_DOUBLE];
  case BuiltinType::LongDouble: return Abi.scalars[STRUCTDB_SCALAR_LONG_DOUBLE];
  default: break;
  }
  TypeInfo Info = Ctx.getTypeInfo(Type);
  bool LikeInteger = Type->isInteger() || Type->isFixedPointType() || Type->isNullPtrType();
  for (int I = STRUCTDB_SCALAR_CHAR; LikeInteger && I <= STRUCTDB_SCALAR_INT128; ++I)
    if (Abi.scalars[I].size_bits == Info.Width)
      return Abi.scalars[I];
  return {Info.Width, Info.Align};
}

structdb_extent Measurer::measureTypedef(const TypedefNameDecl *Typedef) {
  structdb_extent Extent = measure(Typedef->getUnderlyingType());
  if (!Typedef->hasAttrs())
    return Extent;
  if (hasMark(Typedef, "24-bit"))
    Extent.size_bits = 24;
  if (uint64_t Requested = requestedAlignment(Typedef))
    Extent.align_bits = Requested;
  return Extent;
}

// Rule "qualified-element": in C, GCC builds an array from the element's unqualified type, and so
// loses the alignment that _Atomic or a qualified typedef gave it.
structdb_extent Measurer::measureElement(QualType Element) {
  structdb_extent Extent = measure(Element);
  if (!isGccC())
    return Extent;
  if (const auto *Atomic = Element->getAs<AtomicType>()) {
    if (!Atomic->getValueType()->isBuiltinType())
      Extent.align_bits = measure(Atomic->getValueType()).align_bits;
  } else if (QualType(Element.getTypePtr(), 0).getCVRQualifiers()) {
    Extent.align_bits = measure(Element.getCanonicalType()).align_bits;
  }
  return Extent;
}

static bool pointsIntoMemx(const Type *Pointer) {
  LangAS Space = Pointer->getPointeeType().getAddressSpace();
  return isTargetAddressSpace(Space) && toTargetAddressSpace(Space) == 7;
}

structdb_extent Measurer::measure(QualType Whole) {
  const Type *T = Whole.getTypePtr();
  if (!Probed) {
    TypeInfo Info = Ctx.getTypeInfo(T);
    return {Info.Width, Info.Align};
  }
  if (const auto *Typedef = dyn_cast<TypedefType>(T))
    return measureTypedef(Typedef->getDecl());
  QualType Plainer = T->getLocallyUnqualifiedSingleStepDesugaredType();
  if (Plainer.getTypePtr() != T)
    return measure(Plainer);
  if (const auto *Builtin = dyn_cast<BuiltinType>(T))
    return measureBuiltin(Builtin);
  if (const auto *Array = dyn_cast<ArrayType>(T)) {
    structdb_extent Extent = measureElement(Array->getElementType());
    const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
    Extent.size_bits *= Fixed ? Fixed->getSize().getZExtValue() : 0;
    return Extent;
  }
  if (const RecordDecl *Record = T->getAsRecordDecl())
    return layout(Record).Extent;
  if (const auto *Enum = dyn_cast_or_null<EnumDecl>(T->getAsTagDecl())) {
    structdb_extent Extent =
        measure(Enum->getIntegerType().isNull() ? Ctx.IntTy : Enum->getIntegerType());
    // Rule "aligned-enum": in C, GCC ignores the attribute.
    if (uint64_t Requested = isGccC() ? 0 : requestedAlignment(Enum))
      Extent.align_bits = Requested;
    return Extent;
  }
  if (const auto *Complex = dyn_cast<ComplexType>(T)) {
    structdb_extent Part = measure(Complex->getElementType());
    return {Part.size_bits * 2, Part.align_bits};
  }
  if (isa<AtomicType>(T) && Abi.gcc)
    return structdb_layout_atomic(&Abi, measure(cast<AtomicType>(T)->getValueType()));
  if (isa<VectorType>(T))
    return structdb_layout_vector(&Abi, Ctx.getTypeSize(T));
  structdb_extent Pointer = Abi.scalars[STRUCTDB_SCALAR_POINTER];
  if (T->isPointerType() && Abi.gcc && pointsIntoMemx(T))
    return {24, Pointer.align_bits};
  if (T->isPointerType() || T->isReferenceType())
    return Pointer;
  TypeInfo Info = Ctx.getTypeInfo(T);
  return {Info.Width, T->isMemberPointerType() ? Pointer.align_bits : Info.Align};
}

} // namespace structdb
