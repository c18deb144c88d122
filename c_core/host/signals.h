/* Lets a long job tidy up after Ctrl-C and its like, and then end as the signal would have ended
 * it. */
#ifndef STRUCTDB_HOST_SIGNALS_H
#define STRUCTDB_HOST_SIGNALS_H

#include <stdbool.h>

/* From now on, the first such signal only sets structdb_signals_caught. */
void structdb_signals_catch(void);
bool structdb_signals_caught(void);

/* Waits until the descriptor can be read, a signal is caught, or the time has passed, which a
 * negative one never does. Returns whether it can be read. */
bool structdb_signals_wait(int descriptor, int patience_ms);

/* Does not return if a signal was caught. */
void structdb_signals_release(void);

#endif
