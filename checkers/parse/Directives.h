// The words of a directive as they are written, read with a lexer that expands nothing.
#ifndef STRUCTDB_CHECKERS_PARSE_DIRECTIVES_H
#define STRUCTDB_CHECKERS_PARSE_DIRECTIVES_H

#include "clang/Lex/Preprocessor.h"

namespace structdb {

// A lexer that expands nothing, and starts at `Loc`, which is in a file.
clang::Lexer rawLexerAt(clang::SourceLocation Loc, const clang::SourceManager &SM,
                        const clang::LangOptions &Language);

// The names in the #if or #elif whose own name is at `Loc`.
llvm::SmallVector<clang::Token, 8> conditionWords(clang::Preprocessor &PP,
                                                  clang::SourceLocation Loc);

// The pragma that the preprocessor is about to read, with one space between its tokens. It is empty
// for Microsoft's __pragma.
std::string pragmaWords(const clang::Preprocessor &PP, clang::PragmaIntroducerKind Introducer);

} // namespace structdb
#endif
