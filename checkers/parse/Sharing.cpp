#include "checkers/parse/Sharing.h"

#include "checkers/parse/Files.h"
#include "checkers/parse/Impersonation.h"
#include "checkers/support/Compat.h"
#include "frontend/unit/opening.h"
#include "host/process.h"

#include "clang/Lex/Pragma.h"
#include "clang/Lex/Preprocessor.h"

#include <unistd.h>

using namespace clang;

namespace structdb {
namespace {

const char DividerName[] = "structdb_divide";

class Divider : public PragmaHandler {
public:
  Divider(CompilerInstance &CI, structdb_batch &Batch, structdb_manifest &Manifest)
      : PragmaHandler(DividerName), PP(CI.getPreprocessor()), SM(CI.getSourceManager()),
        Batch(Batch), Manifest(Manifest) {}

  void start();
  void HandlePragma(Preprocessor &PP, PragmaIntroducer Introducer, Token &Name) override;

private:
  void goOn(size_t LinesRead);
  void enterSharedLines(size_t LinesRead);
  void checkNeighbours();
  void enterUnit(size_t LinesRead);
  void becomeMainFile(FileEntryRef File, size_t Offset);

  Preprocessor &PP;
  SourceManager &SM;
  structdb_batch &Batch;
  structdb_manifest &Manifest;
  uint64_t RoomBytes = 0;
};

// The unit's name is not known while its headers are shared.
class NameWatcher : public PPCallbacks {
public:
  NameWatcher(Preprocessor &PP, const structdb_batch &Batch)
      : BaseFile(PP.getIdentifierInfo("__BASE_FILE__")), Batch(Batch) {}

  void MacroExpands(const Token &Name, const MacroDefinition & /*Macro*/, SourceRange /*Range*/,
                    const MacroArgs * /*Arguments*/) override {
    if (Batch.count > 1 && Name.getIdentifierInfo() == BaseFile)
      leaveBatch();
  }

private:
  const IdentifierInfo *BaseFile;
  const structdb_batch &Batch;
};

} // namespace

void leaveBatch() {
  _exit(0);
}

void Divider::becomeMainFile(FileEntryRef File, size_t Offset) {
  FileID Main = SM.getMainFileID();
  FileID Fresh = SM.createFileID(File, SourceLocation(), SrcMgr::C_User);
  auto Text = SM.getBufferOrNone(Fresh);
  if (!Text || Text->getBufferSize() > RoomBytes)
    leaveBatch();
  auto &Entry = const_cast<SrcMgr::SLocEntry &>(SM.getSLocEntry(Main));
  Entry = SrcMgr::SLocEntry::get(Entry.getOffset(), SM.getSLocEntry(Fresh).getFile());
  // Clang keeps the last file in which it counted lines, and that must not be the old main file.
  SM.getLineNumber(Fresh, 0);
  auto *Reader = static_cast<Lexer *>(PP.getCurrentLexer());
  if (!Reader)
    return;
  PP.markIncluded(File); // as Clang does when it enters a main file
  Reader->~Lexer();
  new (Reader) Lexer(Main, *Text, PP);
  if (Offset)
    compat::seekLine(*Reader, Offset);
}

// Each line starts no later here than in any unit's source, so locations keep their order.
void Divider::enterSharedLines(size_t LinesRead) {
  std::string Text;
  size_t Offset = 0;
  for (size_t I = 0; I + 1 < Batch.step_count; ++I) {
    Text.append(static_cast<const char *>(Batch.first->opening->pdata[I])).append("\n");
    Offset = I < LinesRead ? Text.size() : Offset;
  }
  Text.append("#pragma ").append(DividerName).append("\n");
  std::string Name =
      std::string(Batch.first->source) + ".opening" + std::to_string(Batch.step_count);
  FileEntryRef File =
      SM.getFileManager().getVirtualFileRef(Name, static_cast<off_t>(Text.size()), 0);
  SM.overrideFileContents(File, llvm::MemoryBuffer::getMemBufferCopy(Text, Name));
  becomeMainFile(File, Offset);
}

// The source may have changed since `scan` read its opening.
void Divider::enterUnit(size_t LinesRead) {
  auto File = SM.getFileManager().getOptionalFileRef(Batch.first->source, /*OpenFile=*/true);
  auto Text = File ? SM.getMemoryBufferForFileOrNone(*File) : decltype(SM.getBufferOrNone({}))();
  if (!Text)
    leaveBatch();
  Owned<GPtrArray> Lines(structdb_words_new());
  size_t Offset =
      structdb_opening_read(Text->getBufferStart(), Text->getBufferSize(), LinesRead, Lines.get());
  for (size_t I = 0; I < LinesRead; ++I)
    if (I == Lines->len || !g_str_equal(Lines->pdata[I], Batch.first->opening->pdata[I]))
      leaveBatch();
  becomeMainFile(*File, Offset);
}

// The headers must still lie where `scan` saw them. Looking also tells the cache of those places.
// The file manager is not asked: the first name by which it finds a file decides that file's
// folder.
void Divider::checkNeighbours() {
  const structdb_batch_unit &Unit = *Batch.first;
  for (size_t I = 0; I + 1 < Batch.step_count; ++I) {
    std::string Path = adopt(
        structdb_opening_neighbour(static_cast<const char *>(Unit.opening->pdata[I]), Unit.source));
    bool IsExpected = Unit.neighbours >> I & 1;
    if (!Path.empty() &&
        static_cast<bool>(SM.getFileManager().getVirtualFileSystem().status(Path)) != IsExpected)
      leaveBatch();
  }
}

void Divider::goOn(size_t LinesRead) {
  checkNeighbours();
  if (Batch.count > 1)
    enterSharedLines(LinesRead);
  else
    enterUnit(LinesRead);
}

void Divider::start() {
  for (const structdb_batch_unit &Unit : ArrayRef<structdb_batch_unit>(Batch.first, Batch.count))
    RoomBytes = std::max(RoomBytes, Unit.size_bytes + sizeof "#pragma \n" + sizeof DividerName);
  SM.setMainFileID(SM.createFileID(llvm::WritableMemoryBuffer::getNewUninitMemBuffer(RoomBytes)));
  structdb_batch_divide(&Batch);
  if (!replacePredefined(PP, STRUCTDB_MACROS_PLACE, Batch.first->macros))
    leaveBatch();
  goOn(0);
}

void Divider::HandlePragma(Preprocessor & /*PP*/, PragmaIntroducer Introducer, Token &Name) {
  if (Batch.count == 1 || SM.getFileID(Introducer.Loc) != SM.getMainFileID())
    return;
  PP.LexUnexpandedToken(Name); // the end of the line
  if (PP.getDiagnostics().hasFatalErrorOccurred())
    leaveBatch();
  noteFilesRead(SM, Manifest);
  size_t LinesRead = Batch.step_count - 1;
  structdb_batch_divide(&Batch);
  goOn(LinesRead);
}

void shareParse(CompilerInstance &CI, structdb_batch &Batch, structdb_manifest &Manifest) {
  Preprocessor &PP = CI.getPreprocessor();
  PP.addPPCallbacks(std::make_unique<NameWatcher>(PP, Batch));
  auto *Handler = new Divider(CI, Batch, Manifest); // the preprocessor owns it
  PP.AddPragmaHandler(Handler);
  Handler->start();
}

} // namespace structdb
