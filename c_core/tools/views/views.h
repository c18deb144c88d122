/* Ways to look at a database. */
#ifndef STRUCTDB_TOOLS_VIEWS_VIEWS_H
#define STRUCTDB_TOOLS_VIEWS_VIEWS_H

#include "host/json.h"
#include "library/model/protocol.h"
#include "library/model/query.h"

typedef struct structdb_style {
  bool colour;
  bool expand; /* open named records that are members; nameless ones are always open */
} structdb_style;

/* One type as annotated C. */
void structdb_show_type(const structdb_type *type, structdb_style style, FILE *stream);

typedef enum structdb_order {
  STRUCTDB_BY_NAME,
  STRUCTDB_BY_SIZE,
  STRUCTDB_BY_WASTE
} structdb_order;

/* The types whose id or name fits `pattern`, which may be NULL. Typedefs, nameless members and
 * types with no definition count only with `all`. The database lends them. */
GPtrArray *structdb_select_types(const structdb_db *db, const char *pattern, bool all,
                                 structdb_order order);

/* A table of types, one to a line. */
void structdb_show_list(const GPtrArray *types, structdb_style style, FILE *stream);

/* `detailed` adds members and enumerators, and `expand` nests the records that members hold. */
json_t *structdb_type_json(const structdb_db *db, const structdb_type *type, bool detailed,
                           bool expand);

/* A protocol's keys as structdb.yaml has them, and its messages. */
void structdb_show_protocol(const structdb_db *db, const structdb_protocol *protocol, FILE *stream);
json_t *structdb_protocol_json(const structdb_db *db, const structdb_protocol *protocol);

/* A table of the protocols, after a blank line; nothing if there are none. */
void structdb_show_protocols(const structdb_db *db, FILE *stream);

/* A C header from which firmware can send a fingerprint. The caller frees it. */
char *structdb_fingerprint_header(const char *fingerprint);

/* The whole report as one page. */
void structdb_report_write(const structdb_db *db, const char *title, FILE *stream);

/* DOT for what `root` holds and points to, or with `users` what holds and points to it; all records
 * if it is NULL. A negative depth has no limit. The caller frees it. */
char *structdb_type_graph(const structdb_db *db, const structdb_type *root, int depth, bool users);

#endif
