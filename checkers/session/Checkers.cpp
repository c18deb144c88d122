#include "checkers/session/Checkers.h"

#include "checkers/session/Session.h"

#include "clang/StaticAnalyzer/Core/BugReporter/BugReporter.h"

using namespace clang;
using namespace clang::ento;

namespace structdb {

static auto reportingTo(BugReporter &Reporter, const StructDBChecker *Checker, const Decl *Where) {
  return [&Reporter, Checker, Where](const structdb_finding &Finding, SourceLocation Loc) {
    Reporter.EmitBasicReport(Where, Checker, structdb_rules_table[Finding.rule].title, "StructDB",
                             findingText(Finding),
                             PathDiagnosticLocation(Loc, Reporter.getSourceManager()));
  };
}

void StructDBChecker::checkASTDecl(const TranslationUnitDecl *Unit, AnalysisManager & /*Manager*/,
                                   BugReporter &Reporter) const {
  if (Session *Current = Session::current())
    Current->sweep(/*Everything=*/false, reportingTo(Reporter, this, Unit));
}

void StructDBChecker::checkASTDecl(const NamedDecl *Type, AnalysisManager & /*Manager*/,
                                   BugReporter &Reporter) const {
  if (Session *Current = Session::current())
    Current->forward(Type, reportingTo(Reporter, this, Type));
}

void CallGraphChecker::checkASTDecl(const TranslationUnitDecl * /*Unit*/,
                                    AnalysisManager & /*Manager*/,
                                    BugReporter & /*Reporter*/) const {
  if (Session *Current = Session::current())
    Current->recordCalls();
}

} // namespace structdb
