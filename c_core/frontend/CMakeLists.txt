file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(structdb_frontend STATIC ${sources})
target_link_libraries(structdb_frontend PUBLIC structdb_host)
structdb_layer(structdb_frontend OFFERS
  calls/callgraph.h
  comments/comment.h comments/hint.h
  layout/abi.h layout/builtin.h layout/doubt.h layout/facts.h layout/layout.h layout/pragma.h
  rules/finding.h
  toolchain/imitation.h toolchain/invocation.h toolchain/option.h toolchain/probe.h toolchain/profile.h
  unit/manifest.h unit/unit.h)
