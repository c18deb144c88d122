/* A float or a double as the fewest digits that read back as the same number. */
#ifndef STRUCTDB_LIBRARY_DECODE_SHORTEST_H
#define STRUCTDB_LIBRARY_DECODE_SHORTEST_H

#include <stdbool.h>
#include <stddef.h>

enum { STRUCTDB_SHORTEST_BYTES = 48 }; /* of room, which is more than any text takes */

/* Writes what the first of printf's %.6g to %.9g, or for a double %.15g to %.17g, gives that reads
 * back. `number` is finite, and is a float's value if `single` is set. Returns the text's length.
 */
size_t structdb_shortest_text(double number, bool single, char text[STRUCTDB_SHORTEST_BYTES]);

/* The same with ".0" after a whole number that has no exponent, and with no NUL. Returns the end.
 */
char *structdb_shortest_write_with_point(char at[STRUCTDB_SHORTEST_BYTES], double number,
                                         bool single);

/* The same as the first by asking printf and strtod, which takes tens of times as long. */
size_t structdb_shortest_text_by_trial(double number, bool single,
                                       char text[STRUCTDB_SHORTEST_BYTES]);

#endif
