#include "checkers/parse/Impersonation.h"

#include "checkers/support/Compat.h"
#include "checkers/support/Core.h"
#include "frontend/toolchain/imitation.h"
#include "frontend/toolchain/option.h"
#include "host/process.h"

#include "checkers/parse/Features.h"
#include "checkers/parse/Files.h"
#include "checkers/parse/Rewriting.h"
#include "checkers/parse/Target.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace structdb {

structdb_profile *probe(CompilerInstance &CI, const std::string &Command, GError **Error) {
  const LangOptions &Language = CI.getLangOpts();
  std::string Name =
      std::string(Language.ObjC ? "objective-" : "") + (Language.CPlusPlus ? "c++" : "c");
  structdb_clang_settings Settings{};
  Settings.language = Name.c_str();
  Settings.triple = CI.getTarget().getTriple().str().c_str();
  Settings.cpu = CI.getTargetOpts().CPU.c_str();
  Settings.abi = CI.getTargetOpts().ABI.c_str();
  Settings.pack_bytes = Language.PackStruct;
  Settings.short_enums = Language.ShortEnums;
  return structdb_option_probe(Command.c_str(), &Settings, Error);
}

void hideAnalyzerMacro(Preprocessor &PP) {
  std::string Text = PP.getPredefines();
  const std::string Definition = "#define __clang_analyzer__ 1\n";
  size_t At = Text.find(Definition);
  if (At != std::string::npos)
    PP.setPredefines(Text.erase(At, Definition.size()));
}

static bool checkTarget(CompilerInstance &CI, const structdb_profile &Profile, GError **Error) {
  const ASTContext &Ctx = CI.getASTContext();
  structdb_clang_target Target{};
  Target.triple = CI.getTarget().getTriple().str().c_str();
  Target.big_endian = CI.getTarget().isBigEndian();
  if (!structdb_imitation_check(&Profile, &Target, Error))
    return false;
  if (Ctx.getExternalSource())
    return structdb_fail(Error, "a precompiled header or module holds Clang's view of its types; "
                                "include the header itself when a compiler is named");
  return true;
}

// The driver puts its own system folders last, and its folder of built-in headers among them.
static void dropDriverFolders(HeaderSearchOptions &Options) {
  auto &Entries = Options.UserEntries;
  bool Reached = false;
  llvm::erase_if(Entries, [&](const HeaderSearchOptions::Entry &Entry) {
    StringRef Path = Entry.Path;
    Reached |= Path.contains(Options.ResourceDir) || Path.contains("/include/c++/");
    return Reached && (Entry.Group == frontend::System || Entry.Group == frontend::ExternCSystem);
  });
}

static void useFolders(CompilerInstance &CI, const structdb_profile &Profile) {
  HeaderSearchOptions &Options = CI.getHeaderSearchOpts();
  if (Options.UseStandardSystemIncludes || Options.UseBuiltinIncludes)
    dropDriverFolders(Options);
  Options.UseBuiltinIncludes = Options.UseStandardSystemIncludes = false;
  Options.UseStandardCXXIncludes = false;
  std::string Own = clangFolder(CI);
  Owned<GPtrArray> Folders(structdb_words_new());
  structdb_imitation_folders(&Profile, Own.c_str(), Folders.get());
  for (size_t I = 0; I < Folders->len; ++I)
    Options.AddPath(static_cast<const char *>(Folders->pdata[I]), frontend::System,
                    /*IsFramework=*/false, /*IgnoreSysRoot=*/true);
  ApplyHeaderSearchOptions(CI.getPreprocessor().getHeaderSearchInfo(), Options, CI.getLangOpts(),
                           CI.getTarget().getTriple());
  for (const char *const *Name = structdb_standard_headers; *Name; ++Name)
    compat::replaceFile(CI, Own + "/" + *Name, adopt(structdb_imitation_header(*Name)));
}

static void useLanguage(CompilerInstance &CI, const structdb_profile &Profile,
                        const structdb_abi &Abi) {
  LangOptions &Language = CI.getLangOpts();
  Language.ShortEnums = Abi.short_enums;
  Language.PackStruct = Abi.pack_all ? 1 : Abi.default_pack_bits / 8;
  if (!Abi.gcc)
    return;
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
  Language.Trigraphs = structdb_imitation_has_trigraphs(&Profile);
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
  size_t CommandLine = Old.find("# 1 \"<command line>\"");
  if (CommandLine == std::string::npos)
    return structdb_fail(Error, "cannot find the end of Clang's predefined macros");
  PP.setPredefines(adopt(structdb_imitation_prelude(&Profile)) + Old.substr(CommandLine));
  useFolders(CI, Profile);
  useLanguage(CI, Profile, Abi);
  adjustTarget(CI.getTarget(), Profile, Abi);
  answerFeatures(CI, Profile, Doubt);
  rewriteTokens(PP, Profile, Doubt);
  return true;
}

} // namespace structdb
