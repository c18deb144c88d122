#include <stdint.h>

/* structdb: id=1 */
struct padded {
  uint8_t kind;
  uint32_t value;
};
