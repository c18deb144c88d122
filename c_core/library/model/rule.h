/* The names of the lint rules. They belong to the format, because ignore= hints store them. The
 * rules themselves are in frontend/rules. */
#ifndef STRUCTDB_LIBRARY_MODEL_RULE_H
#define STRUCTDB_LIBRARY_MODEL_RULE_H

#include <glib.h>

G_BEGIN_DECLS

typedef enum structdb_rule {
  STRUCTDB_RULE_ANONYMOUS_RECORD,
  STRUCTDB_RULE_FLEXIBLE_ARRAY,
  STRUCTDB_RULE_IGNORED_PACKING,
  STRUCTDB_RULE_BAD_HINT,
  STRUCTDB_RULE_UNCERTAIN_LAYOUT,
  STRUCTDB_RULE_CONFLICT,
  STRUCTDB_RULE_PADDING,
  STRUCTDB_RULE_POINTER,
  STRUCTDB_RULE_UNION,
  STRUCTDB_RULE_WIDTH,
  STRUCTDB_RULE_DUPLICATE_ID,
  STRUCTDB_RULE_COUNT
} structdb_rule;

extern const char *const structdb_rule_names[STRUCTDB_RULE_COUNT];

/* The rule with this name, or -1. */
int structdb_rule_find(const char *name);

G_END_DECLS
#endif
