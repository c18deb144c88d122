#include "checkers/parse/Impersonation.h"

#include "checkers/support/Compat.h"
#include "checkers/support/Core.h"
#include "frontend/toolchain/choice.h"
#include "frontend/toolchain/impersonation.h"
#include "host/process.h"

#include "checkers/parse/Files.h"
#include "checkers/parse/Ownership.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace structdb {

static const char CommandLineMarker[] = "# 1 \"<command line>\"";

static void forEachPair(const GPtrArray *Words,
                        llvm::function_ref<void(StringRef, const std::string &)> Visit) {
  for (size_t I = 0; I + 1 < Words->len; I += 2)
    Visit(static_cast<const char *>(Words->pdata[I]),
          static_cast<const char *>(Words->pdata[I + 1]));
}

static void dropClangsFlags(CompilerInstance &CI) {
  Preprocessor &PP = CI.getPreprocessor();
  std::string Text = PP.getPredefines();
  PP.setPredefines(Text.substr(0, Text.find(CommandLineMarker)) + CommandLineMarker +
                   " 1\n# 1 \"<built-in>\" 2\n");
  CI.getHeaderSearchOpts().UserEntries.clear();
  CI.getPreprocessorOpts().Includes.clear();
  CI.getPreprocessorOpts().MacroIncludes.clear();
}

static void takeCommandsFlags(CompilerInstance &CI, const structdb_compiler_choice &Choice) {
  if (Choice.replaces_clangs_flags)
    dropClangsFlags(CI);
  forEachPair(Choice.folders, [&](StringRef Flag, const std::string &Folder) {
    CI.getHeaderSearchOpts().AddPath(Folder,
                                     Flag == "-iquote" ? frontend::Quoted : frontend::Angled,
                                     /*IsFramework=*/Flag == "-F", /*IgnoreSysRoot=*/true);
  });
  const PreprocessorOptions &Given = CI.getPreprocessorOpts();
  std::string Text = CI.getPreprocessor().getPredefines();
  // Clang's own -D and -U come after the command's, and so have the last word.
  size_t MarkerEnd = Text.find('\n', Text.find(CommandLineMarker));
  if (MarkerEnd != std::string::npos)
    Text.insert(MarkerEnd + 1, Choice.directives->str);
  forEachPair(Choice.forced_files, [&](StringRef Flag, const std::string &File) {
    bool WantsMacros = Flag == "-imacros";
    bool IsGiven =
        llvm::any_of(WantsMacros ? Given.MacroIncludes : Given.Includes, [&](const auto &Other) {
          return Other == File || llvm::sys::fs::equivalent(Other, File);
        });
    // This is how Clang itself writes the two flags into its predefined text.
    if (!IsGiven)
      Text +=
          WantsMacros ? "#__include_macros \"" + File + "\"\n##\n" : "#include \"" + File + "\"\n";
  });
  CI.getPreprocessor().setPredefines(Text);
}

bool chooseCompiler(CompilerInstance &CI, const std::string &Option, const structdb_config *Config,
                    Owned<structdb_profile> &Profile, bool &IsKnown, GError **Error) {
  const LangOptions &Language = CI.getLangOpts();
  std::string Name =
      std::string(Language.ObjC ? "objective-" : "") + (Language.CPlusPlus ? "c++" : "c");
  std::string Source = mainFileName(CI.getSourceManager());
  structdb_clang_settings Settings{};
  Settings.option = Option.c_str();
  Settings.configured = Config ? Config->compiler : nullptr;
  Settings.source = Source.c_str();
  Settings.language = Name.c_str();
  Settings.triple = CI.getTarget().getTriple().str().c_str();
  Settings.cpu = CI.getTargetOpts().CPU.c_str();
  Settings.abi = CI.getTargetOpts().ABI.c_str();
  Settings.pack_bytes = Language.PackStruct;
  Settings.short_enums = Language.ShortEnums;
  structdb_compiler_choice Choice{};
  bool Succeeded = structdb_compiler_choose(&Choice, &Settings, Error);
  if (Succeeded)
    takeCommandsFlags(CI, Choice);
  IsKnown = Choice.is_known;
  Profile.reset(std::exchange(Choice.profile, nullptr));
  structdb_compiler_choice_deinit(&Choice);
  return Succeeded;
}

bool replacePredefined(Preprocessor &PP, const std::string &Macro, const std::string &Text) {
  std::string Predefines = PP.getPredefines();
  const std::string Definition = "#define " + Macro + " 1\n";
  size_t At = Predefines.find(Definition);
  if (At != std::string::npos)
    PP.setPredefines(Predefines.replace(At, Definition.size(), Text));
  return At != std::string::npos;
}

static bool checkTarget(CompilerInstance &CI, const structdb_profile &Profile, GError **Error) {
  const ASTContext &Ctx = CI.getASTContext();
  const TargetInfo &Target = CI.getTarget();
  if (!structdb_impersonation_check(&Profile, Target.getTriple().str().c_str(),
                                    Target.isBigEndian(), Error))
    return false;
  if (Ctx.getExternalSource())
    return structdb_fail(Error, "a precompiled header or module holds Clang's view of its types; "
                                "include the header itself when a compiler is named");
  return true;
}

static void dropDriverFolders(HeaderSearchOptions &Options) {
  std::vector<HeaderSearchOptions::Entry> Kept;
  llvm::copy_if(Options.UserEntries, std::back_inserter(Kept),
                [&](const auto &Entry) { return !isDriversFolder(Options, Entry); });
  Options.UserEntries = std::move(Kept);
}

static void useFolders(CompilerInstance &CI, const structdb_profile &Profile) {
  HeaderSearchOptions &Options = CI.getHeaderSearchOpts();
  if (Options.UseStandardSystemIncludes || Options.UseBuiltinIncludes)
    dropDriverFolders(Options);
  Options.UseBuiltinIncludes = Options.UseStandardSystemIncludes = false;
  Options.UseStandardCXXIncludes = false;
  std::string Own = clangFolder(CI);
  Owned<GPtrArray> Folders(structdb_words_new());
  bool NeedsStandIns = structdb_impersonation_folders(&Profile, Own.c_str(), Folders.get());
  for (size_t I = 0; I < Folders->len; ++I)
    Options.AddPath(static_cast<const char *>(Folders->pdata[I]), frontend::System,
                    /*IsFramework=*/false, /*IgnoreSysRoot=*/true);
  ApplyHeaderSearchOptions(CI.getPreprocessor().getHeaderSearchInfo(), Options, CI.getLangOpts(),
                           CI.getTarget().getTriple());
  for (const char *const *Name = structdb_standard_headers; NeedsStandIns && *Name; ++Name)
    compat::replaceFile(CI, Own + "/" + *Name, adopt(structdb_impersonation_header(*Name)));
}

static void useLanguage(CompilerInstance &CI, const structdb_profile &Profile,
                        const structdb_abi &Abi) {
  LangOptions &Language = CI.getLangOpts();
  Language.ShortEnums = Abi.short_enums;
  Language.PackStruct = Abi.pack_all ? 1 : Abi.default_pack_bits / 8;
  Language.CharIsSigned = Abi.char_signed;
  if (!Abi.gcc)
    return;
  // `scan` passes this to Clang, but the checker alone may be the first to hear of it.
  Language.MicrosoftExt |= structdb_impersonation_has_ms_extensions(&Profile);
  Language.SinglePrecisionConstants =
      structdb_profile_flag(&Profile, "-fsingle-precision-constant",
                            "-fno-single-precision-constant") != nullptr;
  compat::enableLanguage(Language,
                         /*BracketAttributes=*/structdb_profile_macro(&Profile, "__GNUC__") >= 10,
                         /*RelaxedTemplateArguments=*/
                         structdb_profile_macro(&Profile, "__cpp_template_template_args"));
  // Clang chose the type of L'a' before it knew the compiler.
  ASTContext &Ctx = CI.getASTContext();
  if (!Abi.cxx && Ctx.WideCharTy->isSignedIntegerType() != Abi.wchar_signed)
    Ctx.WideCharTy = Ctx.getCanonicalType(
        Ctx.getIntTypeForBitwidth(Abi.scalars[STRUCTDB_SCALAR_WCHAR].size_bits, Abi.wchar_signed));
  Language.Trigraphs = structdb_impersonation_has_trigraphs(&Profile);
  if (Abi.fixed[STRUCTDB_FIXED_ACCUM].extent.size_bits) {
    Language.FixedPoint = true;
    CI.getPreprocessor().getIdentifierTable().AddKeywords(Language);
  }
}

bool impersonate(CompilerInstance &CI, structdb_profile &Profile, const structdb_abi &Abi,
                 const char *&Doubt, GError **Error) {
  if (!checkTarget(CI, Profile, Error))
    return false;
  Preprocessor &PP = CI.getPreprocessor();
  std::string Old = PP.getPredefines();
  size_t CommandLine = Old.find(CommandLineMarker);
  if (CommandLine == std::string::npos)
    return structdb_fail(Error, "cannot find the end of Clang's predefined macros");
  PP.setPredefines(adopt(structdb_impersonation_prelude(&Profile)) + Old.substr(CommandLine));
  if (Abi.gcc)
    searchNextAsGcc(CI);
  useFolders(CI, Profile);
  useLanguage(CI, Profile, Abi);
  adjustTarget(CI.getTarget(), Profile, Abi);
  answerFeatures(CI, Profile, Doubt);
  rewriteTokens(CI, Profile, Doubt);
  return true;
}

} // namespace structdb
