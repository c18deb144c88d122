// Finds the enum or the constant that a hint names.
#ifndef STRUCTDB_CHECKERS_HINTS_LOOKUP_H
#define STRUCTDB_CHECKERS_HINTS_LOOKUP_H

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringMap.h"
#include <optional>

namespace structdb {

// A hint may name what is declared after it. The declaration nearest to `Where`, which may be null,
// wins, and a tie finds nothing.
class Lookup {
public:
  explicit Lookup(clang::ASTContext &Ctx) : Ctx(Ctx) {}

  const clang::EnumDecl *enumeration(llvm::StringRef Name, const clang::Decl *Where);
  const clang::NamedDecl *constant(llvm::StringRef Name, const clang::Decl *Where);

private:
  void index(const clang::DeclContext *Context);
  const clang::NamedDecl *find(llvm::StringRef Name, bool Constant, const clang::Decl *Where);

  clang::ASTContext &Ctx;
  llvm::StringMap<std::vector<const clang::NamedDecl *>> Names;
};

// Of an enumerator or a constant integer variable.
std::optional<llvm::APSInt> valueOf(const clang::NamedDecl *Declaration);

} // namespace structdb

#endif
