// Stable names for declarations, types and files. None holds a line number or a counter.
#ifndef STRUCTDB_CHECKERS_FORWARD_NAMING_H
#define STRUCTDB_CHECKERS_FORWARD_NAMING_H

#include "library/model/model.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/HeaderSearch.h"

#include <unordered_map>

namespace structdb {

struct TagName {
  std::string Key;
  std::string Name; // empty for a type with no tag and no typedef
  std::string Path; // how the keys of types inside it begin
  structdb_anonymous Anonymous = STRUCTDB_ANONYMOUS_NO;
};

class Naming {
public:
  Naming(clang::ASTContext &Ctx, const clang::HeaderSearch &Headers, std::string Root);

  const TagName &tag(const clang::TagDecl *Tag);
  std::string qualified(const clang::NamedDecl *Declaration);
  std::string spell(clang::QualType Type) const;

  // Relative to the root; a system header outside it is named as it is included, "<stdint.h>".
  const std::string &file(clang::SourceLocation Loc);

private:
  std::string scope(const clang::DeclContext *Context);
  TagName nameTagless(const clang::TagDecl *Tag, const std::string &Keyword);
  std::string nameFile(clang::FileID File, bool IsSystem) const;

  clang::ASTContext &Ctx;
  const clang::HeaderSearch &Headers;
  clang::PrintingPolicy Policy;
  std::string Root;
  std::unordered_map<const clang::TagDecl *, TagName> Tags;
  std::unordered_map<unsigned, std::string> Files;
};

} // namespace structdb
#endif
