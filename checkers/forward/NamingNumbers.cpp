// Stable names for what macros have named from __LINE__ or __COUNTER__.
#include "checkers/forward/Naming.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>

using namespace clang;

namespace structdb {

std::string Naming::pattern(const NamedDecl *Declaration) const {
  return Declaration->getIdentifier()
             ? Numbers->pattern(Declaration->getName(), Declaration->getLocation())
             : "";
}

bool Naming::isNumbered(const NamedDecl *Declaration) const {
  return !pattern(Declaration).empty();
}

static std::string fillIn(StringRef Pattern, unsigned Rank) {
  SmallVector<StringRef, 2> Parts;
  Pattern.split(Parts, '#');
  return llvm::join(Parts, std::to_string(Rank));
}

// The members of an anonymous member share its parent's names, and so are counted with them.
static void gatherNames(const DeclContext *Context, std::vector<const NamedDecl *> &Found) {
  for (const Decl *Child : Context->decls()) {
    const auto *Record = dyn_cast<RecordDecl>(Child);
    if ((Record && Record->isAnonymousStructOrUnion()) || isa<LinkageSpecDecl>(Child))
      gatherNames(cast<DeclContext>(Child), Found);
    else if (isa<NamedDecl>(Child) && !isa<IndirectFieldDecl>(Child) &&
             cast<NamedDecl>(Child)->getIdentifier())
      Found.push_back(cast<NamedDecl>(Child));
  }
}

void Naming::renumber(const DeclContext *Context) {
  std::vector<const NamedDecl *> All;
  gatherNames(Context, All);
  std::map<std::pair<std::string, std::string>, unsigned> Ranks; // by file and pattern
  llvm::StringMap<std::string> Given; // by the compiler's name, which several declarations may have
  llvm::StringSet<> Written;
  for (const NamedDecl *Each : All)
    if (!Context->isFileContext() && !isNumbered(Each))
      Written.insert(Each->getName());
  for (const NamedDecl *Each : All) {
    std::string Pattern = pattern(Each);
    if (Pattern.empty())
      continue;
    std::string &Name = Given[Each->getName()];
    unsigned &Rank = Ranks[{Context->isFileContext() ? file(Each->getLocation()) : "", Pattern}];
    while (Name.empty() || Written.count(Name))
      Name = fillIn(Pattern, ++Rank);
    Renumbered[Each] = Name;
  }
}

std::string Naming::plain(const NamedDecl *Declaration) {
  if (const auto *Indirect = dyn_cast<IndirectFieldDecl>(Declaration))
    Declaration = Indirect->chain().back();
  if (!isNumbered(Declaration))
    return Declaration->getNameAsString();
  const DeclContext *Context = Declaration->getLexicalDeclContext();
  while (isa<LinkageSpecDecl>(Context) ||
         (Context->isRecord() && cast<RecordDecl>(Context)->isAnonymousStructOrUnion()))
    Context = Context->getLexicalParent();
  if (!Renumbered.count(Declaration))
    renumber(Context);
  return Renumbered.try_emplace(Declaration, fillIn(pattern(Declaration), 0)).first->second;
}

bool Naming::isAssertion(const NamedDecl *Declaration) const {
  if (const auto *Typedef = dyn_cast<TypedefNameDecl>(Declaration))
    return isNumbered(Typedef) && !Typedef->isReferenced();
  const auto *Enum = dyn_cast<EnumDecl>(Declaration);
  if (!Enum || Enum->hasNameForLinkage() || Enum->enumerators().empty())
    return false;
  return llvm::all_of(Enum->enumerators(),
                      [&](const EnumConstantDecl *Item) { return isNumbered(Item); });
}

} // namespace structdb
