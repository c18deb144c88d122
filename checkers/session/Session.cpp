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
#include "library/base/text.h"
#include "library/model/merge.h"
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

bool Session::findCompiler(GError **Error) {
  if (!Chosen.Profile.empty()) {
    Profile.reset(structdb_profile_read(Chosen.Profile.c_str(), Error));
    return Profile != nullptr;
  }
  // `scan` passes a profile unless the compiler is this Clang. A call graph needs no compiler.
  if (!Chosen.Manifest.empty() || (!Chosen.Types && Chosen.Compiler.empty()))
    return true;
  return chooseCompiler(CI, Chosen.Compiler, Config.get(), Profile, KnowsCompiler, Error);
}

// A build goes on after the analyzer has failed on a unit, and scan-build still exits with 0.
bool Session::leaveFailureMarker(GError **Error) {
  if (!Chosen.Types || Chosen.OutputDir.empty() || !Chosen.Output.empty())
    return true;
  Owned<structdb_db> Scratch(structdb_db_create());
  structdb_target Target = describeTarget(Scratch->arena);
  std::string Identity = CI.getPreprocessor().getPredefines();
  FailureMarker = adopt(structdb_unit_write_failure_marker(
      &Target, unitName().c_str(), Identity.c_str(), Chosen.OutputDir.c_str(), Error));
  return !FailureMarker.empty();
}

std::string Session::unitName() const {
  std::string Source = mainFileName(CI.getSourceManager());
  std::string Path = adopt(structdb_path_resolve(Source.c_str(), nullptr));
  return adopt(structdb_path_stored(Path.c_str(), Root.c_str()));
}

bool Session::open(GError **Error) {
  Root = adopt(Chosen.Root.empty() ? structdb_path_project_root(".")
                                   : structdb_path_resolve(Chosen.Root.c_str(), nullptr));
  // The analyzer's own macro must not choose members that the real build does not have.
  replacePredefined(CI.getPreprocessor(), "__clang_analyzer__", "");
  if (!leaveFailureMarker(Error) ||
      !structdb_rules_parse(Chosen.Disable.c_str(), &Disabled, Error) || !readBatch(Error) ||
      !readConfig(Error) || !findCompiler(Error))
    return false;
  Manifest.reset(structdb_manifest_create());
  Owners = std::make_unique<Ownership>(CI, Root, Profile.get());
  structdb_abi Abi = Profile ? structdb_profile_abi(Profile.get()) : structdb_abi{};
  if (Profile || !Chosen.Manifest.empty())
    watchFiles(CI, Profile.get(), Chosen.Manifest.empty() ? nullptr : Manifest.get());
  if (Profile && !impersonate(CI, *Profile, Abi, ParseDoubt, Error))
    return false;
  Preprocessor &PP = CI.getPreprocessor();
  ASTContext &Ctx = CI.getASTContext();
  bool Preprocessed =
      Profile ? Profile->is_preprocessed : CI.getFrontendOpts().Inputs.front().isPreprocessed();
  auto Guess = KnowsCompiler ? nullptr : std::make_unique<CompilerDependence>(CI, *Owners);
  Sizes = std::make_unique<Measurer>(Ctx, PP, Profile.get(), Guess.get());
  if (Guess)
    PP.addPPCallbacks(std::move(Guess));
  Names = std::make_unique<Naming>(Ctx, PP, *Owners, Root, Preprocessed);
  if (!prepareConfig(Error))
    return false;
  Types = std::make_unique<Forwarder>(Ctx, PP, *Owners, *Sizes, *Names, Chosen.Pedantic);
  Filter =
      std::make_unique<DiagnosticFilter>(CI.getDiagnostics(), Abi.gcc, Abi.gcc || !KnowsCompiler);
  Types->db().target = describeTarget(Types->db().arena);
  // `scan` lists the units itself.
  if (Chosen.Manifest.empty())
    structdb_merge_unit(&Types->db(), unitName().c_str());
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

structdb_target Session::describeTarget(structdb_arena &Arena) const {
  const ASTContext &Ctx = CI.getASTContext();
  std::string Triple =
      Profile ? adopt(structdb_profile_triple(Profile.get())) : CI.getTarget().getTriple().str();
  structdb_target Target{};
  Target.triple = structdb_arena_text(&Arena, Triple.c_str());
  Target.big_endian = CI.getTarget().isBigEndian();
  if (!Sizes) {
    Target.compiler = "gcc"; // a placeholder: a merge takes it from the units that were read
    Target.pointer_bits = CI.getTarget().getMaxPointerWidth();
    return Target;
  }
  Target.compiler = Sizes->abi().gcc ? "gcc" : "clang";
  Target.pointer_bits = Sizes->measure(Ctx.VoidPtrTy).size_bits;
  if (!KnowsCompiler)
    Target.note = "No compiler was named, so the layouts are Clang's. Those in which GCC may "
                  "differ are marked uncertain.";
  return Target;
}

bool Session::shouldSkipBody(const Decl *Function) const {
  return !SkipsBodies || canSkipBody(Function, CI.getPreprocessor());
}

void Session::passOver(ArrayRef<StoredDiagnostic> Errors) {
  const SourceManager &SM = CI.getSourceManager();
  for (const StoredDiagnostic &Error : Errors) {
    SourceLocation Loc = SM.getExpansionLoc(Error.getLocation());
    std::string Text =
        Names->file(Loc) + ":" + std::to_string(Names->line(Loc)) + ": " + Error.getMessage().str();
    g_ptr_array_add(Manifest->passed_over, structdb_text_clean(Text.c_str(), -1));
  }
  if (!Errors.empty())
    report(DiagnosticsEngine::Remark, SM.getExpansionLoc(Errors.front().getLocation()),
           "StructDB " + adopt(structdb_passed_over_text(
                             Errors.size(), Errors.front().getMessage().str().c_str())));
}

void Session::endParse() {
  // No compiler that is at hand can check IAR's or Keil's source.
  bool CanConfirm =
      !Chosen.Manifest.empty() && Profile && Profile->dialect == STRUCTDB_DIALECT_NONE;
  std::string Unproven;
  std::vector<StoredDiagnostic> Errors = Filter->release(CI.getASTContext(), CanConfirm);
  passOver(Errors);
  for (const StoredDiagnostic &Error : Errors)
    if (Filter->Found != Harm::None)
      Unproven += Error.getLocation().getExpansionLoc().printToString(CI.getSourceManager()) +
                  ": error: " + Error.getMessage().str() + "\n";
  g_free(std::exchange(Manifest->errors, g_strdup(Unproven.c_str())));
  if (ParseDoubt)
    Sizes->UnitDoubt = ParseDoubt;
  Sizes->UnmodelledAttributes = Filter->UnmodelledAttributes;
  if (Filter->HasLayoutInOptimizeAttribute)
    Sizes->LocalDoubt = "it is in a function, in a unit where an optimize attribute changes layout";
  Parsed = !CI.getDiagnostics().hasErrorOccurred();
}

bool Session::isWorthReporting(const structdb_finding &Finding, SourceLocation Loc) {
  if (Disabled & 1U << Finding.rule || !Owners->isOwn(Loc))
    return false;
  // With no compiler, hundreds of types may be uncertain, and one remedy serves them all.
  if (!KnowsCompiler && Finding.rule == STRUCTDB_RULE_UNCERTAIN_LAYOUT)
    return Reported.insert(structdb_rule_names[Finding.rule]).second;
  return Reported.insert(std::to_string(Loc.getRawEncoding()) + Finding.message).second;
}

void Session::flush(Reporter Report) {
  const SourceManager &SM = CI.getSourceManager();
  GPtrArray *Findings = Types->findings();
  for (unsigned I = 0; I < Findings->len; ++I) {
    auto &Finding = *static_cast<structdb_finding *>(Findings->pdata[I]);
    SourceLocation Loc = SM.getExpansionLoc(SourceLocation::getFromRawEncoding(Finding.origin));
    if (!isWorthReporting(Finding, Loc))
      continue;
    g_free(Finding.file);
    Finding.file = g_strdup(Names->file(Loc).c_str());
    Finding.line = Names->line(Loc);
    Finding.column = SM.getExpansionColumnNumber(Loc);
    if (Config &&
        structdb_finding_is_in(&Finding, reinterpret_cast<char **>(Config->ignored_paths->pdata),
                               Root.c_str()))
      continue;
    Report(Finding, Loc);
    // The manifest takes it over, and the next finding moves up to its index.
    g_ptr_array_add(Manifest->findings, g_ptr_array_steal_index(Findings, I--));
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
  if (Questions && (Everything || Config)) {
    if (Questions->types->len)
      Types->addNamedTypes(CI.getASTContext().getTranslationUnitDecl(), *Questions);
    Types->answer(*Questions);
  }
  if (Config)
    applyConfig();
  // `lint` runs the wire rules itself, on the whole tree.
  if (Chosen.Manifest.empty()) {
    const structdb_db *Db = Configured ? Configured.get() : &Types->db();
    Owned<GPtrArray> Sent(structdb_db_sent_types(Db));
    structdb_check_messages(Types->findings(), Db, Sent.get());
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
  std::string Source = mainFileName(CI.getSourceManager());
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
  if (Chosen.Variables && Chosen.Declared.empty()) {
    Types->addVariables(CI.getASTContext().getTranslationUnitDecl());
    Types->addConstantMacros();
  }
  if (Chosen.Calls)
    recordCalls();
  // A batch has no exit status for each unit, so there a manifest must mean success.
  if (!Parsed || (Batch && (Batch->count > 1 || CI.getDiagnostics().hasErrorOccurred())))
    return;
  GError *Error = nullptr;
  if (!structdb_db_check_limits(&Types->db(), &Error) || !write(&Error))
    report(DiagnosticsEngine::Error, {}, std::string("StructDB: ") + Error->message);
  else if (!FailureMarker.empty())
    std::remove(FailureMarker.c_str());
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
