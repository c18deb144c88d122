// Takes one parse through a batch of units; see frontend/unit/batch.h.
//
// The main file keeps its place among Clang's locations, and changes its contents. While several
// units share the process, it holds their common #include lines and then a pragma, at which the
// process divides. Once there is one unit, it is that unit's source, read on from after those
// lines.
#ifndef STRUCTDB_CHECKERS_PARSE_SHARING_H
#define STRUCTDB_CHECKERS_PARSE_SHARING_H

#include "checkers/support/Core.h"

#include "clang/Frontend/CompilerInstance.h"

namespace structdb {

// Call it last before the parse. It returns in several processes, and so may the parse itself.
// Each ends with `batch.first` as its unit.
void shareParse(clang::CompilerInstance &CI, structdb_batch &Batch, structdb_manifest &Manifest);

// Ends this process. Its units that have no manifest yet are then read one by one.
[[noreturn]] void leaveBatch();

} // namespace structdb
#endif
