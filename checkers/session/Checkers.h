// The analyzer's view of the package.
#ifndef STRUCTDB_CHECKERS_SESSION_CHECKERS_H
#define STRUCTDB_CHECKERS_SESSION_CHECKERS_H

#include "clang/StaticAnalyzer/Core/Checker.h"

namespace structdb {

namespace ento = clang::ento;

// embedded.StructDB. Subscribing to declarations alone keeps the path-sensitive engine off.
class StructDBChecker
    : public ento::Checker<
          ento::check::ASTDecl<clang::TranslationUnitDecl>, ento::check::ASTDecl<clang::RecordDecl>,
          ento::check::ASTDecl<clang::EnumDecl>, ento::check::ASTDecl<clang::TypedefNameDecl>> {
public:
  void checkASTDecl(const clang::TranslationUnitDecl *Unit, ento::AnalysisManager &Manager,
                    ento::BugReporter &Reporter) const;
  void checkASTDecl(const clang::NamedDecl *Type, ento::AnalysisManager &Manager,
                    ento::BugReporter &Reporter) const;
};

// embedded.CallGraph.
class CallGraphChecker : public ento::Checker<ento::check::ASTDecl<clang::TranslationUnitDecl>> {
public:
  void checkASTDecl(const clang::TranslationUnitDecl *Unit, ento::AnalysisManager &Manager,
                    ento::BugReporter &Reporter) const;
};

} // namespace structdb
#endif
