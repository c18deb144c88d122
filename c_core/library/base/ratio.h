/* Exact fractions as text. */
#ifndef STRUCTDB_LIBRARY_BASE_RATIO_H
#define STRUCTDB_LIBRARY_BASE_RATIO_H

#include <glib.h>
#include <gmp.h>
#include <stdbool.h>

G_BEGIN_DECLS

/* Reads a decimal such as "-2.5" or "1e-7", or one divided by another, such as "1/16". */
bool structdb_ratio_parse(const char *text, mpq_t ratio);

/* The same number as a plain decimal with no needless zero, or NULL if its digits never end. */
char *structdb_ratio_decimal(const mpq_t ratio);

/* One spelling for each value: that decimal, or else a fraction in its lowest terms. The second
 * gives NULL if `text` is no ratio. The caller frees the results. */
char *structdb_ratio_text(const mpq_t ratio);
char *structdb_ratio_canonical(const char *text);

/* `sign` is one of + - * and /. NULL if an operand is no ratio, or for a division by zero. */
char *structdb_ratio_combine(const char *left, char sign, const char *right);

G_END_DECLS
#endif
