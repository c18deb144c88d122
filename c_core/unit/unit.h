/* What one run of the checker leaves behind. */
#ifndef STRUCTDB_UNIT_UNIT_H
#define STRUCTDB_UNIT_UNIT_H

#include "base/json.h"
#include "rules/finding.h"

G_BEGIN_DECLS

/* Seals `db` and writes it to `output`, or else into `folder` under a name that no other unit
 * takes, or else to NAME.structdb.xml for the source file NAME.c. Empty texts count as absent. */
bool structdb_unit_write(structdb_db *db, const char *source, const char *output,
                         const char *folder, GError **error);

/* For `scan`, a unit leaves a JSON manifest, and its types as chunks: one small database for each
 * file that defines types, named by a hash of its contents. A header that a thousand units
 * include is therefore written once and read once.
 *
 *   {"chunks": [name], "files": {path: hash}, "absent": [path], "findings": [...],
 *    "recovered": [message], "calls": [...]} */
json_t *structdb_manifest_create(void);
bool structdb_manifest_add_chunks(json_t *manifest, const structdb_db *db, const char *folder,
                                  GError **error);
void structdb_manifest_add_file(json_t *manifest, const char *path, const char *bytes,
                                size_t size_bytes);
void structdb_manifest_add_absent(json_t *manifest, const char *path);
void structdb_manifest_add_recovered(json_t *manifest, const char *message);
void structdb_manifest_add_finding(json_t *manifest, const structdb_finding *finding);
void structdb_manifest_take_findings(const json_t *manifest, GPtrArray *findings);

/* A 128-bit hash in hexadecimal. The caller frees it. */
char *structdb_content_hash(const char *bytes, size_t size_bytes);

G_END_DECLS
#endif
