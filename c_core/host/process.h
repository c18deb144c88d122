/* Running another program to its end. */
#ifndef STRUCTDB_HOST_PROCESS_H
#define STRUCTDB_HOST_PROCESS_H

#include "library/base/fail.h"

G_BEGIN_DECLS

/* `arguments` has no final NULL. The program runs in the C locale. Its standard output and error
 * are stored whenever it ran, even if it failed; the caller frees them. */
bool structdb_process_run(const GPtrArray *arguments, const char *folder, char **out, char **err,
                          GError **error);

/* A list that owns its strings, and ways to add copies to it. A vector may be NULL. */
GPtrArray *structdb_words_new(void);
void structdb_words_add(GPtrArray *words, ...) G_GNUC_NULL_TERMINATED;
void structdb_words_add_vector(GPtrArray *words, char *const *vector);
void structdb_words_extend(GPtrArray *words, const GPtrArray *more);

/* The words as a NULL-terminated vector. Free the vector alone, with g_free. */
char **structdb_words_vector(const GPtrArray *words);

G_END_DECLS
#endif
