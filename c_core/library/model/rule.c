#include "library/model/rule.h"

#include "library/base/text.h"

const char *const structdb_rule_names[STRUCTDB_RULE_COUNT] = {
    [STRUCTDB_RULE_ANONYMOUS_RECORD] = "anonymous-record",
    [STRUCTDB_RULE_FLEXIBLE_ARRAY] = "flexible-array",
    [STRUCTDB_RULE_IGNORED_PACKING] = "ignored-packing",
    [STRUCTDB_RULE_BAD_HINT] = "bad-hint",
    [STRUCTDB_RULE_UNCERTAIN_LAYOUT] = "uncertain-layout",
    [STRUCTDB_RULE_CONFLICT] = "conflicting-definition",
    [STRUCTDB_RULE_PADDING] = "implicit-padding",
    [STRUCTDB_RULE_POINTER] = "pointer-member",
    [STRUCTDB_RULE_UNION] = "unselected-union",
    [STRUCTDB_RULE_WIDTH] = "compiler-dependent-width",
    [STRUCTDB_RULE_DUPLICATE_ID] = "duplicate-message-id",
};

int structdb_rule_find(const char *name) {
  return structdb_text_index(name, structdb_rule_names, STRUCTDB_RULE_COUNT);
}
