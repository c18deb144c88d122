/* The source of the version 1 files beside it, for arm-none-eabi-gcc 12 -mcpu=cortex-m4. Those
 * files never change: sample.bin is the variable `sample`, and sample.json states its initialiser.
 */
#include <stdint.h>

enum direction { REVERSE = -1, STOP, FORWARD };
enum kind { TEMPERATURE, SUPPLY };

struct __attribute__((scalar_storage_order("big-endian"))) endpoint {
  uint16_t port;
};

/** One of everything. structdb: id=0x21 */
typedef struct sample {
  enum direction direction;
  int8_t trim : 5; /* degrees */
  _Bool ready : 1;
  char name[6];
  struct {
    float amps;
  } phase[2];
  uint64_t serial;
  double ratio;
  struct sample *next;
  struct endpoint peer;
  uint8_t kind; /* structdb: enum=kind */
  uint8_t count;
  union {                /* structdb: select=kind */
    int16_t celsius;     /* structdb: case=TEMPERATURE */
    uint32_t millivolts; /* structdb: case=SUPPLY */
  };
  int8_t grid[2][2];
  int16_t samples[]; /* structdb: count=count */
} sample_t;

/** structdb: id=2 */
struct note {
  uint8_t sync, id, length;
  union {
    uint16_t word;
    uint8_t bytes[2];
  } either;
  char text[];
};

sample_t sample = {.direction = REVERSE,
                   .trim = -7,
                   .ready = 1,
                   .name = "pump",
                   .phase = {{0.1F}, {-2.25F}},
                   .serial = UINT64_MAX,
                   .ratio = 1e-300,
                   .next = (struct sample *)0x20000010,
                   .peer = {0x1234},
                   .kind = SUPPLY,
                   .count = 3,
                   .millivolts = 3300,
                   .grid = {{1, -2}, {3, -4}},
                   .samples = {100, 200, -300}};
