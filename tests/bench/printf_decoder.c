/* The parser that people write by hand, for the benchmark to beat. With -g it is also pahole's
 * input. */
#include <stdint.h>
#include <stdio.h>

/* 64 bytes, in the shape of a USB radio's packet. */
struct packet {
  uint8_t kind, status, channel, clock_high;
  uint32_t clock;
  int8_t rssi_max, rssi_min, rssi_mean;
  uint8_t rssi_count;
  uint8_t reserved[2];
  uint8_t data[50];
};

int main(void) {
  struct packet p;
  while (fread(&p, sizeof p, 1, stdin) == 1) {
    printf("{\"kind\":%u,\"status\":%u,\"channel\":%u,\"clock_high\":%u,\"clock\":%u,"
           "\"rssi_max\":%d,\"rssi_min\":%d,\"rssi_mean\":%d,\"rssi_count\":%u,"
           "\"reserved\":[%u,%u],\"data\":[",
           p.kind, p.status, p.channel, p.clock_high, p.clock, p.rssi_max, p.rssi_min, p.rssi_mean,
           p.rssi_count, p.reserved[0], p.reserved[1]);
    for (size_t i = 0; i < sizeof p.data; i++)
      printf(i ? ",%u" : "%u", p.data[i]);
    puts("]}");
  }
  return 0;
}
