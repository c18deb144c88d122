#include "checkers/session/Session.h"

#include "checkers/calls/Calls.h"
#include "checkers/parse/Impersonation.h"
#include "checkers/parse/Skipping.h"
#include "checkers/support/Compat.h"
#include "frontend/calls/callgraph.h"
#include "frontend/unit/unit.h"
#include "host/path.h"

#include "checkers/parse/Files.h"
#include "checkers/parse/Sharing.h"
#include "frontend/toolchain/charset.h"
#include "library/model/sent.h"
#include "clang/Basic/TargetInfo.h"

using namespace clang;

namespace structdb {
namespace {

// Clang's own objects point into a session until the compilation ends, and one process may run
// several compilations, so sessions are closed but never freed.
Session *Current = nullptr;
auto *const AllSessions = new std::vector<std::unique_ptr<Session>>;

} // namespace

std::string findingText(const structdb_finding &Finding) {
  return std::string(Finding.message) + " [" + structdb_rule_names[Finding.rule] + "]";
}

Session *Session::current() {
  return Current;
}

void Session::report(DiagnosticsEngine::Level Level, SourceLocation Loc,
                     const std::string &Message) {
  DiagnosticsEngine &Diags = CI.getDiagnostics();
  Diags.Report(Loc, Diags.getCustomDiagID(Level, "%0")) << Message;
}

void Session::start(CompilerInstance &CI, const Options &Chosen) {
  if (Current)
    return;
  Session *Self = AllSessions->emplace_back(std::make_unique<Session>(CI, Chosen)).get();
  GError *Error = nullptr;
  if (Self->open(&Error))
    Current = Self;
  else
    Self->report(DiagnosticsEngine::Fatal, {}, std::string("StructDB: ") + Error->message);
  g_clear_error(&Error);
}

bool Session::open(GError **Error) {
  if (!structdb_rules_parse(Chosen.Disable.c_str(), &Disabled, Error))
    return false;
  if (!readBatch(Error))
    return false;
  Manifest.reset(structdb_manifest_create());
  structdb_abi Abi{};
  if (!Chosen.Profile.empty() || !Chosen.Compiler.empty()) {
    Profile.reset(Chosen.Profile.empty() ? probe(CI, Chosen.Compiler, Error)
                                         : structdb_profile_read(Chosen.Profile.c_str(), Error));
    if (!Profile)
      return false;
    structdb_profile_abi(Profile.get(), &Abi);
  }
  if (Profile || !Chosen.Manifest.empty())
    watchFiles(CI, Profile.get(), Chosen.Manifest.empty() ? nullptr : Manifest.get());
  if (Profile && !impersonate(CI, *Profile, Abi, ParseDoubt, Error))
    return false;
  Preprocessor &PP = CI.getPreprocessor();
  ASTContext &Ctx = CI.getASTContext();
  hideAnalyzerMacro(PP);
  Root = adopt(Chosen.Root.empty() ? structdb_path_project_root(".")
                                   : structdb_path_resolve(Chosen.Root.c_str(), nullptr));
  bool Preprocessed =
      Profile ? Profile->is_preprocessed : CI.getFrontendOpts().Inputs.front().isPreprocessed();
  Sizes = std::make_unique<Measurer>(Ctx, PP, Profile.get());
  Names = std::make_unique<Naming>(Ctx, PP, Root, Preprocessed);
  if (!readConfig(Error))
    return false;
  Types = std::make_unique<Forwarder>(Ctx, PP, *Sizes, *Names, Chosen.Pedantic);
  Filter = std::make_unique<DiagnosticFilter>(CI.getDiagnostics(), Abi.gcc);
  describeTarget();
  // Under `scan` no other checker wants the bodies, and for GCC an error in one would be passed
  // over.
  bool WantsOnlyTypes = !Chosen.Manifest.empty() && !Chosen.Calls;
  SkipsBodies = WantsOnlyTypes && Abi.gcc && !Abi.cxx;
  CI.getFrontendOpts().SkipFunctionBodies |= SkipsBodies;
  if (Batch && Profile && structdb_charsets_of(Profile.get()).input)
    leaveBatch();
  if (Batch)
    shareParse(CI, *Batch, *Manifest);
  return true;
}

bool Session::readBatch(GError **Error) {
  if (Chosen.Batch.empty())
    return true;
  // A precompiled header or a module has locations of its own. In Microsoft's mode, any header's
  // includes are looked for beside the source too.
  if (CI.getASTContext().getExternalSource() || CI.getLangOpts().Modules ||
      CI.getLangOpts().MSVCCompat)
    leaveBatch();
  Batch.reset(structdb_batch_read(Chosen.Batch.c_str(), Error));
  Chosen.Manifest = Batch ? Batch->first->manifest : "";
  return Batch != nullptr;
}

void Session::describeTarget() {
  structdb_db &Db = Types->db();
  const llvm::Triple &Triple = CI.getTarget().getTriple();
  std::string Name = Profile ? adopt(structdb_profile_triple(Profile.get())) : Triple.str();
  Db.target.triple = structdb_arena_text(&Db.arena, Name.c_str());
  Db.target.compiler = Sizes->abi().gcc ? "gcc" : "clang";
  Db.target.big_endian = Sizes->abi().big_endian;
  Db.target.pointer_bits = Sizes->measure(CI.getASTContext().VoidPtrTy).size_bits;
  if (!Profile && Triple.getOS() == llvm::Triple::UnknownOS)
    Db.target.note = "Clang's ABI was used. GCC's differs on bare-metal targets; if GCC builds the "
                     "firmware, name it.";
}

bool Session::shouldSkipBody(const Decl *Function) const {
  return !SkipsBodies || canSkipBody(Function, CI.getPreprocessor());
}

void Session::passOver(const StoredDiagnostic &Error) {
  const SourceManager &SM = CI.getSourceManager();
  SourceLocation Loc = SM.getExpansionLoc(Error.getLocation());
  std::string Message = "passed over an error that touches no type: " + Error.getMessage().str();
  std::string Place = Names->file(Loc) + ":" + std::to_string(Names->line(Loc));
  std::string Note =
      SM.isInSystemHeader(Loc)
          ? "structdb: note: passed over errors that touch no type in " + Names->file(Loc)
          : Place.append(": note: ").append(Message);
  structdb_manifest_add_note(Manifest.get(), Note.c_str());
  report(DiagnosticsEngine::Remark, Loc, "StructDB " + Message);
}

void Session::endParse() {
  // No compiler that is at hand can check IAR's or Keil's source.
  bool CanConfirm =
      !Chosen.Manifest.empty() && Profile && Profile->dialect == STRUCTDB_DIALECT_NONE;
  std::string Unproven;
  for (const StoredDiagnostic &Error : Filter->release(CI.getASTContext(), CanConfirm)) {
    passOver(Error);
    if (Filter->Found != Harm::None)
      Unproven += Error.getLocation().getExpansionLoc().printToString(CI.getSourceManager()) +
                  ": error: " + Error.getMessage().str() + "\n";
  }
  g_free(std::exchange(Manifest->errors, g_strdup(Unproven.c_str())));
  if (ParseDoubt)
    Sizes->UnitDoubt = ParseDoubt;
  Sizes->UnmodelledAttributes = Filter->UnmodelledAttributes;
  if (Filter->HasLayoutInOptimizeAttribute)
    Sizes->LocalDoubt = "it is in a function, in a unit where an optimize attribute changes layout";
  Parsed = !CI.getDiagnostics().hasErrorOccurred();
}

void Session::flush(Reporter Report) {
  const SourceManager &SM = CI.getSourceManager();
  GPtrArray *Findings = Types->findings();
  for (unsigned I = 0; I < Findings->len; ++I) {
    auto &Finding = *static_cast<structdb_finding *>(Findings->pdata[I]);
    SourceLocation Loc = SM.getExpansionLoc(SourceLocation::getFromRawEncoding(Finding.origin));
    if (Disabled & 1U << Finding.rule || Loc.isInvalid() || SM.isInSystemHeader(Loc))
      continue;
    if (!Reported.insert(std::to_string(Loc.getRawEncoding()) + Finding.message).second)
      continue;
    g_free(Finding.file);
    Finding.file = g_strdup(Names->file(Loc).c_str());
    Finding.line = Names->line(Loc);
    Finding.column = SM.getExpansionColumnNumber(Loc);
    if (Config &&
        structdb_finding_is_in(&Finding, reinterpret_cast<char **>(Config->ignored_paths->pdata),
                               Root.c_str()))
      continue;
    structdb_manifest_add_finding(Manifest.get(), &Finding);
    Report(Finding, Loc);
  }
  g_ptr_array_set_size(Findings, 0);
}

void Session::forward(const NamedDecl *Declaration, Reporter Report) {
  if (Configured || !Forwarder::isDefinition(Declaration) || !Types->isOwn(Declaration))
    return;
  Types->forward(Declaration);
  flush(Report);
}

// The innermost record that is defined on, around or just below the line.
const TagDecl *Session::definitionNear(SourceLocation Loc) const {
  const SourceManager &SM = CI.getSourceManager();
  FileID File = SM.getFileID(SM.getExpansionLoc(Loc));
  unsigned Line = SM.getExpansionLineNumber(Loc);
  for (unsigned Slack : {0, 1})
    for (const TagDecl *Tag : Definitions)
      if (SM.getFileID(SM.getExpansionLoc(Tag->getLocation())) == File &&
          SM.getExpansionLineNumber(Tag->getBeginLoc()) <= Line + Slack &&
          Line <= SM.getExpansionLineNumber(Tag->getEndLoc()))
        return Tag;
  return nullptr;
}

void Session::sweep(bool Everything, Reporter Report) {
  // A config may answer a finding, so all types are read and it is applied before any is told.
  if (Configured)
    return;
  Types->sweep(CI.getASTContext().getTranslationUnitDecl(), Everything || Config);
  for (const auto &[Loc, Message] : Filter->IgnoredAttributes)
    Types->reportIgnored(Loc, definitionNear(Loc), Message.c_str());
  if (Sizes->pragmas())
    for (SourceLocation Loc : Sizes->pragmas()->Ignored)
      Types->reportIgnored(Loc, nullptr,
                           "GCC ignores this #pragma pack, so the records after it keep their "
                           "padding; write 1, 2, 4, 8 or 16 itself, not a macro");
  Types->reportOrphanHints();
  if (Questions && (Everything || Config))
    Types->answer(*Questions, CI.getPreprocessor());
  if (Config)
    applyConfig();
  // `lint` runs the wire rules itself, on the whole tree.
  if (Chosen.Manifest.empty()) {
    const structdb_db *Db = Configured ? Configured.get() : &Types->db();
    GPtrArray *Sent = structdb_db_sent_types(Db);
    structdb_check_messages(Types->findings(), Db, Sent);
    g_ptr_array_unref(Sent);
  }
  flush(Report);
}

void Session::recordCalls() {
  if (!std::exchange(RecordedCalls, true))
    collectCalls(CI.getASTContext(), *Names, *Manifest->calls);
}

bool Session::writeManifest(GError **Error) {
  noteFilesRead(CI.getSourceManager(), *Manifest);
  if (Chosen.Types &&
      !structdb_unit_write_chunks(&Types->db(), Chosen.Chunks.c_str(), Manifest->chunks, Error))
    return false;
  return structdb_manifest_write(Manifest.get(),
                                 Batch ? Batch->first->manifest : Chosen.Manifest.c_str(), Error);
}

bool Session::write(GError **Error) {
  if (!Chosen.Manifest.empty())
    return writeManifest(Error);
  const SourceManager &SM = CI.getSourceManager();
  std::string Source = SM.getFilename(SM.getLocForStartOfFile(SM.getMainFileID())).str();
  if (Chosen.Calls && !structdb_callgraph_write_unit(Manifest->calls, Source.c_str(),
                                                     Chosen.CallGraphOutput.c_str(), Error))
    return false;
  if (!Configured)
    structdb_db_seal(&Types->db());
  return !Chosen.Types ||
         structdb_unit_write(Configured ? Configured.get() : &Types->db(), Source.c_str(),
                             Chosen.Output.c_str(), Chosen.OutputDir.c_str(), Error);
}

void Session::conclude() {
  // The analyzer has done these already, unless it is not running or has skipped the file.
  if (Chosen.Types)
    sweep(/*Everything=*/true, [&](const structdb_finding &Finding, SourceLocation Loc) {
      report(DiagnosticsEngine::Warning, Loc, findingText(Finding));
    });
  if (Chosen.Variables && Chosen.Declared.empty())
    Types->addVariables(CI.getASTContext().getTranslationUnitDecl());
  if (Chosen.Calls)
    recordCalls();
  // A batch has no exit status for each unit, so there a manifest must mean success.
  if (!Parsed || (Batch && (Batch->count > 1 || CI.getDiagnostics().hasErrorOccurred())))
    return;
  GError *Error = nullptr;
  if (!structdb_db_check_limits(&Types->db(), &Error) || !write(&Error))
    report(DiagnosticsEngine::Error, {}, std::string("StructDB: ") + Error->message);
  g_clear_error(&Error);
}

void Session::finish() {
  Session *Self = std::exchange(Current, nullptr);
  if (Self && Self->Parsed)
    Self->conclude();
  if (Self && Self->Batch)
    leaveBatch();
}

} // namespace structdb
