#include "library/frames/stuffing.h"

enum { SLIP_END = 0xc0, SLIP_ESC = 0xdb, SLIP_ESC_END = 0xdc, SLIP_ESC_ESC = 0xdd };

uint8_t structdb_framing_delimiter(structdb_framing framing) {
  return framing == STRUCTDB_FRAMING_SLIP ? SLIP_END : 0;
}

static bool undo_cobs(structdb_bytes frame, GByteArray *plain, GError **error) {
  for (size_t i = 0; i < frame.size_bytes;) {
    uint8_t code = frame.data[i];
    if (!code || code > frame.size_bytes - i)
      return structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED,
                              "a COBS block runs past the end of its frame");
    g_byte_array_append(plain, frame.data + i + 1, code - 1U);
    i += code;
    if (code != 0xff && i < frame.size_bytes)
      g_byte_array_append(plain, (const uint8_t *)"", 1);
  }
  return true;
}

static bool undo_slip(structdb_bytes frame, GByteArray *plain, GError **error) {
  for (size_t i = 0; i < frame.size_bytes; i++) {
    uint8_t byte = frame.data[i];
    if (byte == SLIP_ESC) {
      uint8_t code = ++i < frame.size_bytes ? frame.data[i] : 0;
      if (code != SLIP_ESC_END && code != SLIP_ESC_ESC)
        return structdb_fail_as(error, STRUCTDB_ERROR_MALFORMED,
                                "a SLIP escape is followed by a byte that it cannot escape");
      byte = code == SLIP_ESC_END ? SLIP_END : SLIP_ESC;
    }
    g_byte_array_append(plain, &byte, 1);
  }
  return true;
}

bool structdb_unstuff(structdb_framing framing, structdb_bytes frame, GByteArray *plain,
                      GError **error) {
  g_byte_array_set_size(plain, 0);
  return framing == STRUCTDB_FRAMING_COBS ? undo_cobs(frame, plain, error)
                                          : undo_slip(frame, plain, error);
}
