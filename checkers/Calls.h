// Who calls whom, and who reads and writes which record.
#ifndef STRUCTDB_CHECKERS_CALLS_H
#define STRUCTDB_CHECKERS_CALLS_H

#include "Core.h"
#include "Naming.h"

namespace structdb {

// Appends each function that the unit defines outside system headers; see callgraph/callgraph.h.
void collectCalls(clang::ASTContext &Ctx, Naming &Names, json_t *Functions);

} // namespace structdb
#endif
