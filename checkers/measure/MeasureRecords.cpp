// The layout of a record.
#include "checkers/measure/Measurer.h"
#include "checkers/support/Compat.h"
#include "frontend/layout/doubt.h"

#include "frontend/layout/canary.h"
#include "clang/AST/ExternalASTSource.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace structdb {
namespace {

// Gives Clang the C core's layouts, so that sizeof and offsetof have the real compiler's values.
class LayoutSource : public ExternalASTSource {
public:
  explicit LayoutSource(Measurer &Sizes) : Sizes(Sizes) {}

  bool layoutRecordType(const RecordDecl *Record, uint64_t &SizeBits, uint64_t &AlignBits,
                        llvm::DenseMap<const FieldDecl *, uint64_t> &Offsets,
                        llvm::DenseMap<const CXXRecordDecl *, CharUnits> & /*Bases*/,
                        llvm::DenseMap<const CXXRecordDecl *, CharUnits> & /*Virtual*/) override {
    if (!Sizes.isModelled(Record))
      return false;
    const RecordLayout &Layout = Sizes.layout(Record);
    SizeBits = Layout.Extent.size_bits;
    AlignBits = Layout.Extent.align_bits;
    for (const FieldDecl *Field : Record->fields())
      Offsets[Field] = Layout.OffsetsBits[Field->getFieldIndex()];
    return true;
  }

private:
  Measurer &Sizes;
};

} // namespace

Measurer::Measurer(ASTContext &Ctx, Preprocessor &PP, const structdb_profile *Profile,
                   const CompilerDependence *Guess)
    : Ctx(Ctx), Probed(Profile != nullptr), Guess(Guess) {
  const TargetInfo &Target = Ctx.getTargetInfo();
  if (Profile) {
    Abi = structdb_profile_abi(Profile);
    Abi.doubt = &RuleDoubt;
    UnitDoubt = *Profile->doubt ? Profile->doubt : nullptr;
    Ctx.setExternalSource(llvm::makeIntrusiveRefCnt<LayoutSource>(*this));
    // Clang takes any external source for a precompiled header, and expects its built-ins there.
    PP.getBuiltinInfo().initializeBuiltins(PP.getIdentifierTable(), PP.getLangOpts());
  } else {
    Abi.default_pack_bits = uint64_t{Ctx.getLangOpts().PackStruct} * 8;
    Abi.big_endian = Target.isBigEndian();
    Abi.char_signed = Ctx.getLangOpts().CharIsSigned;
    Abi.wchar_signed = Ctx.getWideCharType()->isSignedIntegerType();
    Abi.long_double_digits = llvm::APFloat::semanticsPrecision(Target.getLongDoubleFormat());
  }
  if (Abi.gcc) {
    auto Tracker = std::make_unique<PragmaTracker>(PP, *Profile, Abi);
    Pragmas = Tracker.get();
    PP.addPPCallbacks(std::move(Tracker));
    return;
  }
  Abi.packs_non_pod = !compat::LeavesNonPODUnpacked;
  Abi.bitfield_type_matters = Target.useBitFieldTypeAlignment();
  Abi.unnamed_bitfields_align = Target.useZeroLengthBitfieldAlignment();
  Abi.leading_zero_width_aligns = Target.useLeadingZeroLengthBitfield();
  Abi.bitfield_attribute_aligns = Target.useExplicitBitFieldAlignment();
  Abi.zero_width_align_bits = Target.getZeroLengthBitfieldBoundary();
}

bool hasBasesOrVtable(const RecordDecl *Record) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return Class && (Class->getNumBases() || Class->isDynamicClass());
}

// Two objects of one empty class may not share an address, and only Clang knows how that is kept.
static bool holdsEmptyClass(QualType Type) {
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class)
    return false;
  return Class->isEmpty() || hasBasesOrVtable(Class) ||
         llvm::any_of(Class->fields(),
                      [](const FieldDecl *Field) { return holdsEmptyClass(Field->getType()); });
}

bool hasOverlappingMember(const RecordDecl *Record) {
  return llvm::any_of(Record->fields(), [](const FieldDecl *Field) {
    const RecordDecl *Held = Field->getType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
    return Field->hasAttr<NoUniqueAddressAttr>() || (Held && hasOverlappingMember(Held));
  });
}

bool Measurer::isModelled(const RecordDecl *Record) const {
  const TargetInfo &Target = Ctx.getTargetInfo();
  bool TargetHasOtherRules =
      Target.getCXXABI().isMicrosoft() || Target.defaultsToAIXPowerAlignment();
  bool RecordHasOtherRules = Record->isMsStruct(Ctx) || Record->hasAttr<AlignMac68kAttr>();
  if (TargetHasOtherRules || RecordHasOtherRules || hasBasesOrVtable(Record))
    return false;
  return llvm::none_of(Record->fields(), [&](const FieldDecl *Field) {
    if (Field->hasAttr<NoUniqueAddressAttr>() && (!Abi.gcc || holdsEmptyClass(Field->getType())))
      return true;
    return (Field->isBitField() && compat::bitWidth(Field) > Ctx.getTypeSize(Field->getType()));
  });
}

uint64_t Measurer::packLimit(const RecordDecl *Record) const {
  if (Pragmas) {
    uint64_t ClosingBits = Pragmas->stateAt(Record->getBraceRange().getEnd()).pack_bits;
    if (ClosingBits != Pragmas->stateAt(Record->getBeginLoc()).pack_bits)
      structdb_gcc_relies_on(&Abi, STRUCTDB_GCC_CLOSING_BRACE);
    return ClosingBits;
  }
  const auto *Limit = Record->getAttr<MaxFieldAlignmentAttr>();
  return Limit ? Limit->getAlignment() : Abi.default_pack_bits;
}

structdb_slot Measurer::describeField(const FieldDecl *Field) {
  structdb_slot Slot{};
  Slot.type = measureDeclared(Field, Field->getType());
  Slot.requested_align_bits = requestedAlignment(Field);
  Slot.is_bitfield = Field->isBitField();
  Slot.width_bits = Slot.is_bitfield ? compat::bitWidth(Field) : 0;
  Slot.named = Field->getIdentifier() != nullptr;
  Slot.packed = isPacked(Field);
  const CXXRecordDecl *Class = Field->getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  bool IsPOD = !Class || (Class->isPOD() && !(Abi.gcc && hasOverlappingMember(Class)));
  Slot.is_non_pod = !IsPOD && !isPacked(Class);
  if (!IsPOD && Field->hasAttr<NoUniqueAddressAttr>() && !Field->getType()->isArrayType())
    Slot.spare_bits = Slot.type.size_bits - layout(Class).DataBits;
  return Slot;
}

// The vtable pointer and the bases, as one member that stands before the class's own.
structdb_slot Measurer::describeBases(const CXXRecordDecl *Class) {
  const ASTRecordLayout &Given = Ctx.getASTRecordLayout(Class);
  structdb_slot Slot{};
  Slot.type.align_bits = 8;
  if (Class->isDynamicClass() && !Given.getPrimaryBase())
    Slot.type = measure(Ctx.VoidPtrTy);
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    Slot.type.align_bits = std::max(Slot.type.align_bits, layout(Parent).Extent.align_bits);
    Slot.is_bases = true;
    if (Base.isVirtual() || Parent->isEmpty())
      continue;
    CharUnits End =
        Given.getBaseClassOffset(Parent) + Ctx.getASTRecordLayout(Parent).getNonVirtualSize();
    Slot.type.size_bits = std::max<uint64_t>(Slot.type.size_bits, Ctx.toBits(End));
  }
  return Slot;
}

RecordLayout Measurer::place(const RecordDecl *Record) {
  std::vector<structdb_slot> Slots;
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  bool HasBases = hasBasesOrVtable(Record);
  if (HasBases)
    Slots.push_back(describeBases(Class));
  for (const FieldDecl *Field : Record->fields())
    Slots.push_back(describeField(Field));
  structdb_layout Input{};
  Input.slots = Slots.data();
  Input.slot_count = Slots.size();
  Input.requested_align_bits = requestedAlignment(Record);
  Input.pack_bits = packLimit(Record);
  Input.is_union = Record->isUnion();
  Input.packed = isPacked(Record);
  Input.packs_all = Pragmas ? Pragmas->optimizeAt(Record->getBeginLoc()).packs_all : Abi.pack_all;
  Input.never_empty = Class && (Class->isEmpty() || Record->field_empty());
  structdb_layout_place(&Input, &Abi);

  RecordLayout Layout;
  Layout.Extent = Input.result;
  Layout.DataBits = Input.data_bits;
  Layout.Packed = Input.is_packed;
  for (size_t I = HasBases; I < Slots.size(); ++I)
    Layout.OffsetsBits.push_back(Slots[I].offset_bits);
  return Layout;
}

// Replaces the core's result with Clang's, and says so if the two should have been equal.
void Measurer::takeClangs(const RecordDecl *Record, RecordLayout &Layout) {
  const ASTRecordLayout &Given = Ctx.getASTRecordLayout(Record);
  structdb_extent Extent = {static_cast<uint64_t>(Ctx.toBits(Given.getSize())),
                            static_cast<uint64_t>(Ctx.toBits(Given.getAlignment()))};
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  bool HasVirtualBases = Class && Class->getNumVBases();
  bool Same = (Extent.size_bits == Layout.Extent.size_bits || HasVirtualBases) &&
              Extent.align_bits == Layout.Extent.align_bits;
  for (const FieldDecl *Field : Record->fields()) {
    uint64_t &OffsetBits = Layout.OffsetsBits[Field->getFieldIndex()];
    Same &= OffsetBits == Given.getFieldOffset(Field->getFieldIndex()) &&
            measure(Field->getType()).size_bits == Ctx.getTypeSize(Field->getType());
    OffsetBits = Given.getFieldOffset(Field->getFieldIndex());
  }
  Layout.Extent = Extent;
  Layout.Doubt = structdb_doubt_of_clangs_layout(&Abi, Same, isModelled(Record));
  bool HasBitFields =
      llvm::any_of(Record->fields(), [](const FieldDecl *Field) { return Field->isBitField(); });
  if (!Layout.Doubt && Record->isMsStruct(Ctx))
    Layout.Doubt = structdb_doubt_of_ms_layout(&Abi, HasBitFields);
}

static bool isPointerOrVector(const FieldDecl *Field) {
  const Type *Element = Field->getType()->getBaseElementTypeUnsafe();
  return Element->isPointerType() || Element->isVectorType();
}

void Measurer::findByteOrder(const RecordDecl *Record, RecordLayout &Layout) {
  structdb_byte_order Stated = statedOrder(Record->getTypedefNameForAnonDecl());
  if (Stated == STRUCTDB_ORDER_UNSTATED)
    Stated = statedOrder(Record);
  bool PragmaReverses = Pragmas && Pragmas->stateAt(Record->getBraceRange().getEnd()).reversed;
  Layout.Reversed = structdb_layout_is_reversed(&Abi, Stated, PragmaReverses);
  if (const char *Why = structdb_doubt_of_byte_order(
          Layout.Reversed, llvm::any_of(Record->fields(), isPointerOrVector)))
    Layout.Doubt = Why;
}

const RecordLayout &Measurer::layout(const RecordDecl *Record) {
  static const RecordLayout Invalid = {{8, 8}, {}, 0, "its definition is not valid"};
  Record = Record->getDefinition();
  if (!Record || Record->isInvalidDecl() || Record->isDependentType())
    return Invalid;
  auto Known = Layouts.find(Record);
  if (Known != Layouts.end())
    return Known->second;
  const char *OuterDoubt = std::exchange(RuleDoubt, nullptr);
  RecordLayout Layout = place(Record);
  if (!Probed || !isModelled(Record))
    takeClangs(Record, Layout);
  if (const char *Why = std::exchange(RuleDoubt, OuterDoubt))
    Layout.Doubt = Why;
  findByteOrder(Record, Layout);
  Layout.HoldsAtomic = llvm::any_of(Record->fields(), [&](const FieldDecl *Field) {
    const Type *Element = Field->getType()->getBaseElementTypeUnsafe();
    const RecordDecl *Held = Element->getAsRecordDecl();
    return Element->isAtomicType() || (Held && layout(Held).HoldsAtomic);
  });
  return Layouts[Record] = std::move(Layout);
}

} // namespace structdb
