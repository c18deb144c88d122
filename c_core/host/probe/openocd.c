#include "host/probe/openocd.h"

#include "library/base/text.h"
#include "library/decode/bits.h"

#include <inttypes.h>
#include <string.h>

enum { PIECE_BYTES = 512, MOST_ANSWER_BYTES = 1 << 16, END_OF_MESSAGE = 0x1a };

char *structdb_openocd_run_tcl(void *connection, const char *command, GError **error) {
  g_autoptr(GString) text = g_string_append_c(g_string_new(command), END_OF_MESSAGE);
  structdb_connection_start_clock(connection);
  if (!structdb_connection_put(connection, text->str, error))
    return NULL;
  g_string_truncate(text, 0);
  for (uint8_t byte = 0; structdb_connection_take(connection, &byte, error);) {
    if (byte == END_OF_MESSAGE)
      return g_strdup(text->str);
    if (g_string_append_c(text, (char)byte)->len > MOST_ANSWER_BYTES) {
      structdb_connection_fail(connection, "sent an answer that is far too long", error);
      break;
    }
  }
  return NULL;
}

/* A peripheral's register may allow only an access of its own width. */
static unsigned access_bytes(uint64_t address, size_t size_bytes) {
  uint64_t both = address | size_bytes;
  return both % 4 == 0 ? 4 : both % 2 == 0 ? 2 : 1;
}

/* The answer must be just the numbers. `mdw` and its like also start each line with "ADDRESS:". */
static bool parse_numbers(const char *answer, unsigned width_bytes, bool big_endian, uint8_t *into,
                          size_t size_bytes) {
  g_auto(GStrv) words = g_strsplit_set(answer, " \r\n", -1);
  size_t used = 0;
  for (char **word = words; *word; word++) {
    guint64 number = 0;
    if (!**word || (g_str_has_prefix(*word, "0x") && g_str_has_suffix(*word, ":")))
      continue;
    if (used == size_bytes ||
        !g_ascii_string_to_unsigned(*word + (g_str_has_prefix(*word, "0x") ? 2 : 0), 16, 0,
                                    structdb_low_bits((uint64_t)width_bytes * 8), &number, NULL))
      return false;
    for (unsigned i = 0; i < width_bytes; i++)
      into[used++] = (uint8_t)(number >> 8 * (big_endian ? width_bytes - 1 - i : i));
  }
  return used == size_bytes;
}

static bool fail_to_reach(const char *verb, uint64_t address, const char *answer, GError **error) {
  g_autofree char *reason = g_strstrip(structdb_text_clean(answer, -1));
  return structdb_fail(error, "OpenOCD cannot %s the memory at 0x%" PRIx64 "%s%.200s", verb,
                       address, *reason ? ": " : "", reason);
}

bool structdb_openocd_read(const structdb_openocd *openocd, uint64_t address, uint8_t *into,
                           size_t *size_bytes, GError **error) {
  *size_bytes = MIN(*size_bytes, PIECE_BYTES);
  unsigned width_bytes = access_bytes(address, *size_bytes);
  size_t count = *size_bytes / width_bytes;
  g_autofree char *command =
      g_strdup_printf("read_memory 0x%" PRIx64 " %u %zu", address, width_bytes * 8, count);
  g_autofree char *answer = openocd->run(openocd->context, command, error);
  /* That command came with 0.12, and many vendors ship an earlier one. */
  if (answer && strstr(answer, "invalid command name")) {
    g_autofree char *older =
        g_strdup_printf("md%c 0x%" PRIx64 " %zu", "bhw"[width_bytes / 2], address, count);
    g_free(answer);
    answer = openocd->run(openocd->context, older, error);
  }
  return answer && (parse_numbers(answer, width_bytes, openocd->big_endian, into, *size_bytes) ||
                    fail_to_reach("read", address, answer, error));
}

bool structdb_openocd_write(const structdb_openocd *openocd, uint64_t address, const uint8_t *from,
                            size_t *size_bytes, GError **error) {
  *size_bytes = MIN(*size_bytes, PIECE_BYTES);
  unsigned width_bits = access_bytes(address, *size_bytes) * 8;
  g_autoptr(GString) command = g_string_new(NULL);
  g_string_printf(command, "write_memory 0x%" PRIx64 " %u {", address, width_bits);
  for (uint64_t at = 0; at < *size_bytes * 8; at += width_bits)
    g_string_append_printf(command, "%s0x%" PRIx64, at ? " " : "",
                           structdb_bits_read((structdb_bytes){from, *size_bytes}, at, width_bits,
                                              openocd->big_endian));
  g_autofree char *answer =
      openocd->run(openocd->context, g_string_append_c(command, '}')->str, error);
  return answer && (!*g_strstrip(answer) || fail_to_reach("write", address, answer, error));
}
