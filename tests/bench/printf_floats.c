/* The same for a record of floats. It prints nine digits, the fewest that always read back. */
#include <stdint.h>
#include <stdio.h>

/* 64 bytes, in the shape of a flight controller's state. */
struct state {
  uint32_t time;
  float attitude[4], rate[3], velocity[3], position[3], pressure, temperature;
};

int main(void) {
  struct state s;
  while (fread(&s, sizeof s, 1, stdin) == 1)
    printf("{\"time\":%u,\"attitude\":[%.9g,%.9g,%.9g,%.9g],\"rate\":[%.9g,%.9g,%.9g],"
           "\"velocity\":[%.9g,%.9g,%.9g],\"position\":[%.9g,%.9g,%.9g],\"pressure\":%.9g,"
           "\"temperature\":%.9g}\n",
           s.time, s.attitude[0], s.attitude[1], s.attitude[2], s.attitude[3], s.rate[0], s.rate[1],
           s.rate[2], s.velocity[0], s.velocity[1], s.velocity[2], s.position[0], s.position[1],
           s.position[2], s.pressure, s.temperature);
  return 0;
}
