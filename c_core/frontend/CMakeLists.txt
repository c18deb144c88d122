file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(structdb_frontend STATIC ${sources})
target_link_libraries(structdb_frontend PUBLIC structdb_host)
structdb_layer(structdb_frontend OFFERS
  calls/callgraph.h
  comments/comment.h comments/hint.h
  layout/abi.h layout/builtin.h layout/canary.h layout/doubt.h layout/facts.h layout/layout.h layout/pragma.h
  rules/finding.h
  toolchain/charset.h toolchain/compilation.h toolchain/features.h toolchain/harmless.h toolchain/imitation.h
  toolchain/invocation.h toolchain/launcher.h toolchain/option.h toolchain/probe.h toolchain/profile.h
  toolchain/search.h
  unit/manifest.h unit/unit.h)
