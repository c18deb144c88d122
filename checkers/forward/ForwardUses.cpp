// A type where it is used.
#include "checkers/forward/Forwarder.h"

#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace structdb {

structdb_encoding Forwarder::encoding(QualType Type, uint64_t SizeBits) const {
  if (Sizes.abi().gcc && Type->isBitIntType() && SizeBits == STRUCTDB_MARKED_BITS)
    return Type->isUnsignedIntegerType() ? STRUCTDB_ENCODING_UNSIGNED : STRUCTDB_ENCODING_SIGNED;
  const auto *Builtin = Type->getAs<BuiltinType>();
  return structdb_builtin_encoding(&Sizes.abi(),
                                   Builtin ? classify(Builtin) : STRUCTDB_BUILTIN_OTHER, SizeBits);
}

void Forwarder::describeTag(structdb_use &Use, const TagDecl *Tag, bool Held) {
  Use.kind = Tag->isEnum()    ? STRUCTDB_USE_ENUM
             : Tag->isUnion() ? STRUCTDB_USE_UNION
                              : STRUCTDB_USE_STRUCT;
  Use.ref_key = text(Names.tag(Tag).Key);
  Use.by_name = !Held;
  if (!Held) {
    Reached.push_back(Tag);
    return;
  }
  Use.ref = add(Tag);
  if (!Use.ref) {
    Use.kind = STRUCTDB_USE_BUILTIN;
    Use.ref_key = nullptr;
    Use.encoding = STRUCTDB_ENCODING_OPAQUE;
  } else if (Tag->isEnum()) {
    Use.size_bits = Use.ref->size_bytes * 8;
    Use.encoding = Use.ref->is_signed ? STRUCTDB_ENCODING_SIGNED : STRUCTDB_ENCODING_UNSIGNED;
  }
}

void Forwarder::describe(structdb_use &Use, QualType Type, bool Held) {
  auto Array = [&](QualType Element, uint64_t Count, structdb_form Form) {
    Use.kind = STRUCTDB_USE_ARRAY;
    Use.inner = use(Element, Held);
    Use.count = Count;
    Use.form = Form;
  };
  Use.fraction_bits = Sizes.fractionBits(Type);
  if (Held && Sizes.isForeignVaList(Type)) {
    Use.encoding = STRUCTDB_ENCODING_OPAQUE;
  } else if (const TagDecl *Tag = Type->getAsTagDecl()) {
    describeTag(Use, Tag, Held);
  } else if (const ConstantArrayType *Fixed = Ctx.getAsConstantArrayType(Type)) {
    Array(Fixed->getElementType(), Fixed->getSize().getZExtValue(), STRUCTDB_FORM_FIXED);
  } else if (const ArrayType *Open = Ctx.getAsArrayType(Type)) {
    Array(Open->getElementType(), 0, STRUCTDB_FORM_FLEXIBLE);
  } else if (const auto *Complex = Type->getAs<ComplexType>()) {
    Array(Complex->getElementType(), 2, STRUCTDB_FORM_COMPLEX);
  } else if (const auto *Vector = Type->getAs<VectorType>();
             Vector && !Vector->getElementType()->isBooleanType()) {
    Array(Vector->getElementType(), Vector->getNumElements(), STRUCTDB_FORM_VECTOR);
  } else if (Type->isAnyPointerType() || Type->isReferenceType() || Type->isBlockPointerType()) {
    Use.kind = STRUCTDB_USE_POINTER;
    Use.inner = use(Type->getPointeeType(), /*Held=*/false);
  } else if (Held) {
    Use.encoding = encoding(Type, Use.size_bits);
  } else if ((Type->isBuiltinType() || Type->isBitIntType()) && !Type->isIncompleteType()) {
    Use.size_bits = Sizes.measure(Type).size_bits;
    Use.encoding = encoding(Type, Use.size_bits);
  }
}

static std::string qualifiersOf(QualType Type) {
  std::string Words;
  for (auto [Present, Word] : {std::pair{Type.isConstQualified(), " const"},
                               {Type.isVolatileQualified(), " volatile"},
                               {Type.isRestrictQualified(), " restrict"},
                               {Type->isAtomicType(), " _Atomic"}})
    Words += Present ? Word : "";
  return Words.empty() ? Words : Words.substr(1);
}

structdb_use *Forwarder::use(QualType Type, bool Held) {
  if (structdb_use *Known = Uses[Held].lookup(Type))
    return Known;
  structdb_use Use{};
  Use.written = text(Names.spell(Type));
  Use.qualifiers = text(qualifiersOf(Type));
  if (Held)
    Use.size_bits = Sizes.measure(Type).size_bits;
  const auto *Typedef = Type->getAs<TypedefType>();
  if (Typedef)
    Reached.push_back(Typedef->getDecl());
  QualType Value = Type->isAtomicType() ? Type->castAs<AtomicType>()->getValueType() : Type;
  describe(Use, Value, Held);
  if (Typedef || Use.kind == STRUCTDB_USE_BUILTIN)
    Use.base = Use.ref_key ? Use.ref_key
                           : text(Names.spell(Value.getCanonicalType().getUnqualifiedType()));
  return Uses[Held][Type] = store(&Use);
}

static bool saysSigned(const TypeSourceInfo *Written) {
  for (TypeLoc Part = Written ? Written->getTypeLoc() : TypeLoc(); Part;
       Part = Part.getNextTypeLoc()) {
    if (const auto *Typedef = dyn_cast<TypedefType>(Part.getTypePtr()))
      return saysSigned(Typedef->getDecl()->getTypeSourceInfo());
    if (auto Builtin = Part.getAs<BuiltinTypeLoc>())
      return Builtin.getWrittenSignSpec() == TypeSpecifierSign::Signed ||
             Builtin.getTypePtr()->getKind() == BuiltinType::SChar;
  }
  return false;
}

structdb_use *Forwarder::bitFieldUse(const FieldDecl *Field) {
  structdb_use *Use = use(Field->getType(), /*Held=*/true);
  if (Use->kind != STRUCTDB_USE_BUILTIN || !structdb_encoding_is_signed(Use->encoding))
    return Use;
  if (structdb_layout_bitfield_is_signed(&Sizes.abi(), saysSigned(Field->getTypeSourceInfo())))
    return Use;
  Use = store(Use);
  Use->encoding = STRUCTDB_ENCODING_UNSIGNED;
  return Use;
}

} // namespace structdb
