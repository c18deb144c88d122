#include "Impersonation.h"

#include "Compat.h"
#include "Core.h"
#include "merge/merge.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace structdb {

// What Clang was told about the target, in GCC's words, unless the option says it itself.
static std::string inheritedFlags(CompilerInstance &CI, StringRef Command) {
  const TargetOptions &Target = CI.getTargetOpts();
  const llvm::Triple &Triple = CI.getTarget().getTriple();
  std::string Flags;
  if (CI.getLangOpts().PackStruct && !Command.contains("pack-struct"))
    Flags += " -fpack-struct=" + std::to_string(CI.getLangOpts().PackStruct);
  if (CI.getLangOpts().ShortEnums && !Command.contains("short-enums"))
    Flags += " -fshort-enums";
  if (Command.contains(" -m") || Command.contains('@'))
    return Flags;
  if (Triple.getArch() == llvm::Triple::avr && !Target.CPU.empty())
    Flags += " -mmcu=" + Target.CPU;
  if ((Triple.isARM() || Triple.isThumb()) && StringRef(Target.CPU).contains("cortex"))
    Flags += " -mcpu=" + Target.CPU + (Triple.isThumb() ? " -mthumb" : "");
  if (Target.ABI == "aapcs-linux")
    Flags += " -mabi=aapcs-linux";
  return Flags;
}

json_t *probe(CompilerInstance &CI, const std::string &Command, GError **Error) {
  const LangOptions &Language = CI.getLangOpts();
  std::string Full = Command + inheritedFlags(CI, Command);
  char **Words = nullptr;
  if (!g_shell_parse_argv(Full.c_str(), nullptr, &Words, Error))
    return nullptr;
  // The analyzer refuses an equals sign in an option's value, so -mcpu:cortex-m4 stands for one.
  for (char **Word = Words; *Word; ++Word)
    if (char *Sign = strpbrk(*Word, ":="); Sign && **Word == '-')
      *Sign = '=';
  structdb_invocation *Invocation = structdb_invocation_parse(Words, ".", Error);
  g_strfreev(Words);
  std::string Name =
      std::string(Language.ObjC ? "objective-" : "") + (Language.CPlusPlus ? "c++" : "c");
  json_t *Profile = Invocation ? structdb_profile_probe(Invocation, Name.c_str(), Error) : nullptr;
  structdb_invocation_free(Invocation);
  return Profile;
}

void hideAnalyzerMacro(Preprocessor &PP) {
  std::string Text = PP.getPredefines();
  const std::string Definition = "#define __clang_analyzer__ 1\n";
  size_t At = Text.find(Definition);
  if (At != std::string::npos)
    PP.setPredefines(Text.erase(At, Definition.size()));
}

static bool checkTarget(CompilerInstance &CI, const json_t *Profile, const structdb_abi &Abi,
                        GError **Error) {
  const TargetInfo &Target = CI.getTarget();
  std::string Wanted = adopt(structdb_profile_triple(Profile));
  std::string Actual = Target.getTriple().str();
  if (adopt(structdb_triple_architecture(Wanted.c_str())) !=
          adopt(structdb_triple_architecture(Actual.c_str())) ||
      Target.isBigEndian() != Abi.big_endian)
    return structdb_fail(
        Error, "the compiler builds for %s, but Clang is analysing for %s; add --target=%s",
        Wanted.c_str(), Actual.c_str(), Wanted.c_str());
  const ASTContext &Ctx = CI.getASTContext();
  for (auto [Scalar, Type] : {std::pair{STRUCTDB_SCALAR_INT, Ctx.IntTy},
                              {STRUCTDB_SCALAR_LONG, Ctx.LongTy},
                              {STRUCTDB_SCALAR_POINTER, Ctx.VoidPtrTy}})
    if (Abi.scalars[Scalar].size_bits != Ctx.getTypeSize(Type))
      return structdb_fail(Error,
                           "with these flags the compiler's '%s' has a size that Clang cannot give "
                           "it on %s; scan without the flag that changes it, such as -mint8, and "
                           "check the result with 'structdb verify'",
                           structdb_scalar_names[Scalar], Actual.c_str());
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

// A compiler's private folder is the one with its own <stdarg.h>. The intrinsics there are not
// portable, so Clang's go in front, but its standard headers are still the ones that get read.
static void useFolders(CompilerInstance &CI, const json_t *Profile) {
  HeaderSearchOptions &Options = CI.getHeaderSearchOpts();
  if (Options.UseStandardSystemIncludes || Options.UseBuiltinIncludes)
    dropDriverFolders(Options);
  Options.UseBuiltinIncludes = Options.UseStandardSystemIncludes = false;
  Options.UseStandardCXXIncludes = false;
  std::string Own = Options.ResourceDir + "/include";
  bool FoundPrivate = false;
  const json_t *Folders = json_object_get(Profile, "folders");
  for (size_t I = 0; I < json_array_size(Folders); ++I) {
    std::string Folder = adopt(structdb_json_to_bytes(json_array_get(Folders, I)));
    bool IsPrivate = !FoundPrivate && llvm::sys::fs::exists(Folder + "/stdarg.h");
    FoundPrivate |= IsPrivate;
    if (IsPrivate)
      Options.AddPath(Own, frontend::System, /*IsFramework=*/false, /*IgnoreSysRoot=*/true);

    Options.AddPath(Folder, frontend::System, /*IsFramework=*/false, /*IgnoreSysRoot=*/true);
  }
  ApplyHeaderSearchOptions(CI.getPreprocessor().getHeaderSearchInfo(), Options, CI.getLangOpts(),
                           CI.getTarget().getTriple());
  for (const char *const *Name = structdb_standard_headers; *Name; ++Name)
    compat::replaceFile(CI, Own + "/" + *Name, adopt(structdb_profile_header(*Name)));
}

bool impersonate(CompilerInstance &CI, const json_t *Profile, const structdb_abi &Abi,
                 GError **Error) {
  if (!checkTarget(CI, Profile, Abi, Error))
    return false;
  Preprocessor &PP = CI.getPreprocessor();
  std::string Old = PP.getPredefines();
  size_t CommandLine = Old.find("# 1 \"<command line>\"");
  if (CommandLine == std::string::npos)
    return structdb_fail(Error, "cannot find the end of Clang's predefined macros");
  PP.setPredefines(adopt(structdb_profile_prelude(Profile, CLANG_VERSION_MAJOR)) +
                   Old.substr(CommandLine));
  useFolders(CI, Profile);
  CI.getLangOpts().ShortEnums = Abi.short_enums;
  CI.getLangOpts().PackStruct = Abi.pack_all ? 1 : Abi.default_pack_bits / 8;
  return true;
}

} // namespace structdb
