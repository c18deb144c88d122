// Who calls whom, and who reads and writes which record.
#ifndef STRUCTDB_CHECKERS_CALLS_CALLS_H
#define STRUCTDB_CHECKERS_CALLS_CALLS_H

#include "checkers/forward/Naming.h"
#include "checkers/support/Core.h"

namespace structdb {

// Adds each function that the unit defines outside system headers.
void collectCalls(clang::ASTContext &Ctx, Naming &Names, structdb_callgraph &Graph);

} // namespace structdb
#endif
