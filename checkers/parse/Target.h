// Gives Clang's target the real compiler's sizes, so that any target of the right byte order can
// stand in for one that Clang lacks.
#ifndef STRUCTDB_CHECKERS_PARSE_TARGET_H
#define STRUCTDB_CHECKERS_PARSE_TARGET_H

#include "frontend/toolchain/profile.h"
#include "clang/Basic/TargetInfo.h"

namespace structdb {

void adjustTarget(clang::TargetInfo &Target, const structdb_profile &Profile,
                  const structdb_abi &Abi);

} // namespace structdb
#endif
