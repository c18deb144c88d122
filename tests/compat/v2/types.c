#include <stdint.h>

#define START 0xa5
#define READING_ID 1

struct header {
  uint8_t start, id, length, flags;
};

struct reading {
  int32_t latitude; /* structdb: scale=1e-7 unit=deg */
  int16_t celsius;  /* structdb: scale=1/16 offset=-40 unit=°C */
  uint8_t count[2]; /* structdb: as=be */
  uint8_t name[4];  /* structdb: as=text */
  char raw[2];      /* structdb: as=bytes */
  _Fract gain;
}; /* structdb: id=READING_ID */

struct burst {
  struct header header;
  uint8_t count;
  uint8_t samples[]; /* structdb: count=count */
};                   /* structdb: id=2 */

const struct reading reading = {123456789, 1000, {1, 2}, "abc", {3, 4}, 0.5};
