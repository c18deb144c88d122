/* Exact numbers into the floating-point formats. */
#ifndef STRUCTDB_LIBRARY_ENCODE_FLOAT_H
#define STRUCTDB_LIBRARY_ENCODE_FLOAT_H

#include "library/decode/float.h"
#include <gmp.h>

/* Makes a number the nearest that the format's precision allows, however large it is. */
void structdb_float_round(mpq_t number, structdb_float_format format);

/* For a number that has been rounded. Returns false if it is too large. */
bool structdb_float_pack(const mpq_t number, bool is_negative, structdb_float_format format,
                         mpz_t bits);

/* The usual quiet NaN, or an infinity. */
void structdb_float_pack_special(bool is_nan, bool is_negative, structdb_float_format format,
                                 mpz_t bits);

/* The integer nearest to a number; of two, the even one. */
void structdb_nearest_integer(const mpq_t number, mpz_t integer);

#endif
