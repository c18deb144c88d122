#include "checkers/parse/Ownership.h"

#include "checkers/parse/Files.h"
#include "frontend/comments/marks.h"
#include "frontend/toolchain/search.h"
#include "host/path.h"
#include "host/process.h"

using namespace clang;

namespace structdb {

// The driver puts its own system folders last, starting with the C++ library's or with Clang's.
bool isDriversFolder(const HeaderSearchOptions &Options, const HeaderSearchOptions::Entry &Entry) {
  if (Entry.Group != frontend::System && Entry.Group != frontend::ExternCSystem)
    return false;
  return std::any_of(Options.UserEntries.data(), &Entry + 1, [&](const auto &Earlier) {
    StringRef Path = Earlier.Path;
    return Path.contains(Options.ResourceDir) || Path.contains("/include/c++/");
  });
}

Ownership::Ownership(const CompilerInstance &CI, std::string Root, const structdb_profile *Profile)
    : SM(CI.getSourceManager()), Root(std::move(Root)), ToolchainFolders(structdb_words_new()) {
  const HeaderSearchOptions &Options = CI.getHeaderSearchOpts();
  auto Add = [&](const std::string &Folder) {
    g_ptr_array_add(ToolchainFolders.get(), structdb_path_resolve(Folder.c_str(), nullptr));
  };
  Add(clangFolder(CI));
  if (Profile) {
    structdb_words_extend(ToolchainFolders.get(), Profile->toolchain_folders);
    return;
  }
  for (const HeaderSearchOptions::Entry &Entry : Options.UserEntries)
    if (isDriversFolder(Options, Entry))
      Add(Entry.Path);
}

bool Ownership::isOwnPath(StringRef Path) const {
  if (Path.empty() || Path.front() == '<')
    return false;
  std::string Resolved = adopt(structdb_path_resolve(Path.str().c_str(), nullptr));
  return structdb_search_is_own(Resolved.c_str(), Root.c_str(), ToolchainFolders.get());
}

bool Ownership::isOwn(SourceLocation Loc) {
  if (Loc.isInvalid())
    return false;
  if (!SM.isInSystemHeader(Loc))
    return true;
  FileID File = SM.getFileID(SM.getExpansionLoc(Loc));
  // A preprocessed unit has all its headers in one file.
  if (File == SM.getMainFileID())
    return isOwnPath(SM.getPresumedLoc(Loc).getFilename());
  auto [Known, IsNew] = Headers.try_emplace(File, false);
  if (IsNew) {
    StringRef Path = SM.getFilename(SM.getLocForStartOfFile(File));
    StringRef Text = Path.empty() ? "" : SM.getBufferData(File);
    Known->second = isOwnPath(Path) || structdb_marker_find(Text.begin(), Text.end());
  }
  return Known->second;
}

} // namespace structdb
