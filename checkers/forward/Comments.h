// Hands the text around a declaration to the C core, which finds its description and hints.
#ifndef STRUCTDB_CHECKERS_FORWARD_COMMENTS_H
#define STRUCTDB_CHECKERS_FORWARD_COMMENTS_H

#include "frontend/comments/hint.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

#include <functional>

namespace structdb {

class CommentReader {
public:
  using EnumSink = std::function<structdb_type *(const clang::EnumDecl *)>;

  CommentReader(clang::ASTContext &Ctx, clang::Preprocessor &PP, structdb_arena &Arena,
                EnumSink ForwardEnum)
      : Ctx(Ctx), PP(PP), Arena(Arena), ForwardEnum(std::move(ForwardEnum)) {}

  // The reading's hints.origin is the location of the hint, if there is one.
  structdb_reading read(const clang::NamedDecl *Declaration);

  // The comments above and beside the line of `Loc`.
  structdb_reading readLine(clang::SourceLocation Loc);

private:
  structdb_reading readAround(clang::SourceLocation Begin, clang::SourceLocation Brace,
                              clang::SourceLocation End, unsigned Place);
  void index(const clang::DeclContext *Context);
  const clang::NamedDecl *find(llvm::StringRef Name, bool Constant);
  bool constant(llvm::StringRef Name, uint64_t &Value, unsigned Depth);

  clang::ASTContext &Ctx;
  clang::Preprocessor &PP;
  structdb_arena &Arena;
  EnumSink ForwardEnum;
  const clang::NamedDecl *Current = nullptr;
  llvm::StringMap<std::vector<const clang::NamedDecl *>> Names;
};

// The argument of a counted_by attribute or macro on the member; else empty. Clang 14 drops the
// attribute and many macros expand to nothing, so it is read from the source.
std::string countedBy(const clang::FieldDecl *Field);

} // namespace structdb
#endif
