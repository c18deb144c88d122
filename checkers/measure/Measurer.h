// Sizes and layouts as the firmware's compiler has them. The C core places the members; this class
// describes them to it, and tells Clang the answer so that sizeof agrees.
#ifndef STRUCTDB_CHECKERS_MEASURE_MEASURER_H
#define STRUCTDB_CHECKERS_MEASURE_MEASURER_H

#include "checkers/parse/Pragmas.h"
#include "frontend/layout/builtin.h"
#include "frontend/layout/layout.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

#include <unordered_map>

namespace structdb {

struct RecordLayout {
  structdb_extent Extent{};
  std::vector<uint64_t> OffsetsBits; // by field index
  const char *Doubt = nullptr;
  bool Packed = false;
  bool Reversed = false;
  bool HoldsAtomic = false; // at any depth
};

class Measurer {
public:
  // `Profile` is the ABI of a compiler that was asked, or null for this Clang's own.
  Measurer(clang::ASTContext &Ctx, clang::Preprocessor &PP, const structdb_abi *Profile);

  structdb_extent measure(clang::QualType Whole);
  const RecordLayout &layout(const clang::RecordDecl *Record);

  // Whether the C core models this record. If not, Clang's offsets are taken as given.
  bool isModelled(const clang::RecordDecl *Record) const;

  // Why a bound, width or value that Clang worked out may not be the real compiler's; else null.
  const char *doubt(const clang::Decl *Declaration);

  const structdb_abi &abi() const { return Abi; }
  const PragmaTracker *pragmas() const { return Pragmas; }

private:
  structdb_extent measureArray(const clang::ArrayType *Array);
  structdb_extent measureTypedef(const clang::TypedefNameDecl *Typedef);
  uint64_t requestedAlignment(const clang::Decl *Declaration);
  uint64_t attributeAlignment(const clang::AlignedAttr *Attribute);
  bool isPacked(const clang::RecordDecl *Record) const;
  uint64_t packLimit(const clang::RecordDecl *Record) const;
  structdb_slot describeField(const clang::FieldDecl *Field);
  structdb_slot describeBases(const clang::CXXRecordDecl *Class);
  RecordLayout place(const clang::RecordDecl *Record);
  void takeClangs(const clang::RecordDecl *Record, RecordLayout &Layout);
  void findByteOrder(const clang::RecordDecl *Record, RecordLayout &Layout);
  const char *findDoubt(const clang::Decl *Declaration);
  const char *doubtAboutTrait(const clang::UnaryExprOrTypeTraitExpr *Trait);
  const char *doubt(const clang::Stmt *Expression);
  const char *doubt(const clang::TypeSourceInfo *Written);
  const char *doubtAboutHeld(const clang::FieldDecl *Field);
  const char *doubtAboutPOD(const clang::RecordDecl *Record);

  clang::ASTContext &Ctx;
  structdb_abi Abi{};
  bool Probed;
  PragmaTracker *Pragmas = nullptr; // GCC only; the preprocessor owns it
  std::unordered_map<const clang::RecordDecl *, RecordLayout> Layouts;
  llvm::DenseMap<const clang::Decl *, const char *> Doubts;
};

// Whether a declaration carries the mark that the prelude puts in place of a GCC extension.
bool hasMark(const clang::Decl *Declaration, llvm::StringRef Mark);

// What scalar_storage_order says on a declaration, which may be null.
structdb_byte_order statedOrder(const clang::Decl *Declaration);

bool hasBasesOrVtable(const clang::RecordDecl *Record);

structdb_builtin classify(const clang::BuiltinType *Type);

structdb_layout_attribute describeAttribute(const clang::Decl *Owner,
                                            const clang::InheritableAttr *Attribute);

} // namespace structdb
#endif
