#include "checkers/parse/Files.h"

#include "checkers/support/Compat.h"
#include "frontend/toolchain/charset.h"

#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace structdb {
namespace {

class FileView : public llvm::vfs::ProxyFileSystem {
public:
  FileView(CompilerInstance &CI, const structdb_profile *Profile, structdb_manifest *Manifest)
      : ProxyFileSystem(&CI.getFileManager().getVirtualFileSystem()), CI(CI), Profile(Profile),
        Manifest(Manifest), ClangFolder(clangFolder(CI) + "/") {
    if (Profile)
      Charsets = structdb_charsets_of(Profile);
  }

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &Path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine &Path) override;
  void convertMainFile();
  void note(const std::string &Path);

private:
  bool isHidden(StringRef Path) const;
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> convert(const std::string &Path);

  CompilerInstance &CI;
  const structdb_profile *Profile;
  structdb_manifest *Manifest;
  std::string ClangFolder;
  structdb_charsets Charsets{};
};

class ConvertedFile : public llvm::vfs::File {
public:
  ConvertedFile(const llvm::vfs::Status &OnDisk, std::unique_ptr<llvm::MemoryBuffer> Text)
      : Status(llvm::vfs::Status::copyWithNewSize(OnDisk, Text->getBufferSize())),
        Text(std::move(Text)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return Status; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t /*Size*/, bool /*Terminated*/, bool /*Volatile*/) override {
    return llvm::MemoryBuffer::getMemBufferCopy(Text->getBuffer(), Name);
  }
  std::error_code close() override { return {}; }

private:
  llvm::vfs::Status Status;
  std::unique_ptr<llvm::MemoryBuffer> Text;
};

} // namespace

std::string mainFileName(const SourceManager &SM) {
  return SM.getFilename(SM.getLocForStartOfFile(SM.getMainFileID())).str();
}

std::string clangFolder(const CompilerInstance &CI) {
  return CI.getHeaderSearchOpts().ResourceDir + "/include";
}

// One of Clang's own headers is hidden, unless the real compiler has one of that name, or another
// of Clang's includes it.
bool FileView::isHidden(StringRef Path) const {
  if (!Profile || !Path.consume_front(ClangFolder))
    return false;
  const PreprocessorLexer *Includer = CI.getPreprocessor().getCurrentFileLexer();
  const SourceManager &SM = CI.getSourceManager();
  if (Includer &&
      SM.getFilename(SM.getLocForStartOfFile(Includer->getFileID())).contains(ClangFolder))
    return false;
  for (size_t I = 0; I < Profile->folders->len; ++I)
    if (llvm::sys::fs::exists(Twine(static_cast<const char *>(Profile->folders->pdata[I])) + "/" +
                              Path))
      return false;
  return true;
}

void FileView::note(const std::string &Path) {
  if (Manifest)
    structdb_manifest_add_place(Manifest, Path.c_str());
}

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> FileView::convert(const std::string &Path) {
  auto Raw = getUnderlyingFS().getBufferForFile(Path);
  if (!Raw)
    return Raw;
  StringRef Bytes = (*Raw)->getBuffer();
  if (Manifest)
    structdb_manifest_add_file(Manifest, Path.c_str(), Bytes.data(), Bytes.size());
  size_t SizeBytes = 0;
  std::unique_ptr<char, decltype(&g_free)> Text(
      structdb_charsets_read(&Charsets, Bytes.data(), Bytes.size(), &SizeBytes), g_free);
  if (Text)
    return llvm::MemoryBuffer::getMemBufferCopy(StringRef(Text.get(), SizeBytes), Path);
  return llvm::MemoryBuffer::getMemBufferCopy(
      "#error this file is not in the character set that -finput-charset names\n", Path);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> FileView::openFileForRead(const Twine &Path) {
  std::string Name = Path.str();
  if (isHidden(Name))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  note(Name);
  auto Opened = ProxyFileSystem::openFileForRead(Name);
  if (!Opened || !Charsets.input || StringRef(Name).contains(ClangFolder))
    return Opened;
  auto OnDisk = (*Opened)->status();
  if (!OnDisk || !OnDisk->isRegularFile())
    return Opened;
  auto Text = convert(Name);
  if (!Text)
    return Text.getError();
  return std::make_unique<ConvertedFile>(*OnDisk, std::move(*Text));
}

llvm::ErrorOr<llvm::vfs::Status> FileView::status(const Twine &Path) {
  std::string Name = Path.str();
  if (isHidden(Name))
    return std::make_error_code(std::errc::no_such_file_or_directory);
  note(Name);
  auto OnDisk = ProxyFileSystem::status(Name);
  if (!Charsets.input || !OnDisk || !OnDisk->isRegularFile())
    return OnDisk;
  auto Opened = openFileForRead(Name);
  return Opened ? (*Opened)->status() : OnDisk;
}

// Clang opened this one before the session began.
void FileView::convertMainFile() {
  std::string Name = mainFileName(CI.getSourceManager());
  note(Name);
  if (!Charsets.input || !llvm::sys::fs::is_regular_file(Name))
    return;
  if (auto Text = convert(Name))
    compat::replaceMainFile(CI, Name, (*Text)->getBuffer());
}

void noteFilesRead(const SourceManager &SM, structdb_manifest &Manifest) {
  compat::forEachFile(SM, [&](StringRef Path, StringRef Text) {
    structdb_manifest_add_file(&Manifest, Path.str().c_str(), Text.data(), Text.size());
  });
}

void watchFiles(CompilerInstance &CI, const structdb_profile *Profile,
                structdb_manifest *Manifest) {
  auto View = llvm::makeIntrusiveRefCnt<FileView>(CI, Profile, Manifest);
  CI.getFileManager().setVirtualFileSystem(View);
  View->convertMainFile();
  for (const auto &Folder : CI.getHeaderSearchOpts().UserEntries)
    View->note(Folder.Path);
}

} // namespace structdb
