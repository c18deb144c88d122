/* The short way through the usual stream. A frame that is whole, of a fixed size and has a sound
 * checksum needs no weighing; whatever else comes is left to hunt.c, which gives the same results.
 */
#ifndef STRUCTDB_LIBRARY_FRAMES_EXPRESS_H
#define STRUCTDB_LIBRARY_FRAMES_EXPRESS_H

#include "library/frames/state.h"

/* Notes which bytes start the frames of a wire that the parser has just been given. */
void structdb_express_add_wire(structdb_parser *self, const structdb_wire *wire);

/* Passes over bytes that start no frame, if they need no report. Returns whether it then took a
 * frame. It leaves at least one byte, or else a frame. */
bool structdb_express_take(structdb_parser *self);

#endif
