/* How libstructdb reports failure.
 *
 * The library never prints and never exits, except that it aborts if memory runs out. A function
 * that can fail returns a structdb_error, which is NULL on success. On failure its outputs are
 * unchanged. */
#ifndef STRUCTDB_ERROR_H
#define STRUCTDB_ERROR_H

#if defined(__GNUC__)
#define STRUCTDB_API __attribute__((visibility("default")))
#else
#define STRUCTDB_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct structdb_error structdb_error;

/* A sentence that names the cause. It lives as long as the error. */
STRUCTDB_API const char *structdb_error_message(const structdb_error *error);

/* Accepts NULL. */
STRUCTDB_API void structdb_error_free(structdb_error *error);

#ifdef __cplusplus
}
#endif
#endif
