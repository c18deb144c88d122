/* Running another program to its end. */
#ifndef STRUCTDB_HOST_PROCESS_H
#define STRUCTDB_HOST_PROCESS_H

#include "library/base/fail.h"

G_BEGIN_DECLS

/* `arguments` has no final NULL. The program runs in the C locale. Its standard output and error
 * are stored whenever it ran, even if it failed; the caller frees them. */
bool structdb_process_run(const GPtrArray *arguments, const char *folder, char **out, char **err,
                          GError **error);

/* The same, with `changes` made to the environment in order: "NAME=VALUE" sets a variable, "NAME"
 * removes it, and "" removes all. */
bool structdb_process_run_with(const GPtrArray *arguments, const char *folder,
                               const GPtrArray *changes, char **out, char **err, GError **error);

/* This program's environment after such changes, which may be NULL. Free it with g_strfreev. */
char **structdb_environment(const GPtrArray *changes);

/* A list that owns its strings, and ways to add copies to it. A vector may be NULL. */
GPtrArray *structdb_words_new(void);
void structdb_words_add(GPtrArray *words, ...) G_GNUC_NULL_TERMINATED;
void structdb_words_add_vector(GPtrArray *words, char *const *vector);
void structdb_words_extend(GPtrArray *words, const GPtrArray *more);

/* Appends each word and a newline, for a table's key. */
void structdb_words_append_to(GString *key, const GPtrArray *words);

/* The words as a NULL-terminated vector. Free the vector alone, with g_free. */
char **structdb_words_vector(const GPtrArray *words);

G_END_DECLS
#endif
