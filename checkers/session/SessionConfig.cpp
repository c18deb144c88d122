// A session's dealings with structdb.yaml.
#include "checkers/session/Session.h"
#include "checkers/support/Compat.h"
#include "frontend/config/apply.h"

using namespace clang;

namespace structdb {

// The checker alone has no unit to spare for a `declare`, so that goes at the end of this one.
static SourceLocation appendToMainFile(CompilerInstance &CI, const std::string &Source) {
  const SourceManager &SM = CI.getSourceManager();
  std::string Name = SM.getFilename(SM.getLocForStartOfFile(SM.getMainFileID())).str();
  std::string Text = SM.getBufferData(SM.getMainFileID()).str();
  compat::replaceMainFile(CI, Name, Text + "\n\n#pragma pack()\n" + Source);
  return SM.getComposedLoc(SM.getMainFileID(), Text.size());
}

bool Session::readConfig(GError **Error) {
  const SourceManager &SM = CI.getSourceManager();
  if (!Chosen.Declared.empty())
    Names->setDeclared(SM.getLocForStartOfFile(SM.getMainFileID()));
  if (!Chosen.Questions.empty()) {
    Questions.reset(structdb_questions_read(Chosen.Questions.c_str(), Error));
    return Questions != nullptr;
  }
  if (Chosen.Config.empty())
    return true;
  Config.reset(structdb_config_read(Chosen.Config.c_str(), Error));
  if (!Config)
    return false;
  Questions.reset(structdb_questions_of(Config.get()));
  std::string Source = adopt(structdb_config_source(Config.get(), Root.c_str()));
  if (!Source.empty())
    Names->setDeclared(appendToMainFile(CI, Source));
  return true;
}

void Session::applyConfig() {
  GError *Error = nullptr;
  structdb_db_seal(&Types->db());
  if (structdb_db_check_limits(&Types->db(), &Error))
    Configured.reset(structdb_config_apply(Config.get(), &Types->db(), STRUCTDB_SEEN_PART,
                                           Types->findings(), &Error));
  if (Configured)
    return;
  report(DiagnosticsEngine::Error, {}, std::string("StructDB: ") + Error->message);
  g_clear_error(&Error);
  Configured.reset(structdb_db_create());
  Parsed = false;
}

} // namespace structdb
