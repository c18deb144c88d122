/* Exact fractions as text. */
#ifndef STRUCTDB_LIBRARY_BASE_RATIO_H
#define STRUCTDB_LIBRARY_BASE_RATIO_H

#include <glib.h>
#include <gmp.h>
#include <stdbool.h>

/* Reads a decimal such as "-2.5" or "1e-7", or one divided by another, such as "1/16". */
bool structdb_ratio_parse(const char *text, mpq_t ratio);

/* The same number as a plain decimal with no needless zero, or NULL if its digits never end. */
char *structdb_ratio_decimal(const mpq_t ratio);

#endif
