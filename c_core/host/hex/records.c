/* Intel HEX and Motorola S-records. */
#include "host/hex/bodies.h"
#include "library/decode/bits.h"

#include <inttypes.h>
#include <string.h>

static uint64_t big_endian(const uint8_t *at, size_t size_bytes) {
  return structdb_bits_read((structdb_bytes){at, size_bytes}, 0, (unsigned)size_bytes * 8, true);
}

/* `overhead_bytes` are those that the record's first byte does not count. */
static GByteArray *read_record(const char *digits, size_t overhead_bytes, uint8_t wanted_sum,
                               GError **error) {
  g_autoptr(GByteArray) record = g_byte_array_new();
  size_t length = strlen(digits);
  structdb_hex_append(record, digits, length);
  if (length % 2 || !record->len || record->len != record->data[0] + overhead_bytes) {
    structdb_error_set(error, "the record is not as long as it says");
    return NULL;
  }
  uint8_t sum = 0;
  for (size_t i = 0; i < record->len; i++)
    sum = (uint8_t)(sum + record->data[i]);
  if (sum == wanted_sum)
    return g_steal_pointer(&record);
  structdb_error_set(error, "the record's checksum is wrong");
  return NULL;
}

static bool append_data(structdb_hex *hex, uint64_t address, const uint8_t *data, size_t size_bytes,
                        GByteArray *bytes, GError **error) {
  if (hex->has_offsets && !hex->allows_gaps && address != hex->offsets[0])
    return structdb_fail(error,
                         "the address is 0x%" PRIx64 " where 0x%" PRIx64
                         " should follow, so the bytes are not one run",
                         address, hex->offsets[0]);
  hex->has_offsets = true;
  hex->offsets[0] = address + size_bytes;
  g_byte_array_append(bytes, data, (unsigned)size_bytes);
  return true;
}

bool structdb_hex_read_intel(structdb_hex *hex, char *body, GByteArray *bytes, GError **error) {
  enum { DATA, END, SEGMENT, SEGMENT_START, LINEAR, LINEAR_START };
  g_autoptr(GByteArray) record = read_record(body, 5, 0, error);
  if (!record)
    return false;
  uint8_t size_bytes = record->data[0];
  uint8_t kind = record->data[3];
  const uint8_t *data = record->data + 4;
  if (kind == DATA)
    return append_data(hex, hex->segment_address + big_endian(record->data + 1, 2), data,
                       size_bytes, bytes, error);
  bool sets_address = kind == SEGMENT || kind == LINEAR;
  if (kind > LINEAR_START || (sets_address && size_bytes != 2))
    return structdb_fail(error, "Intel HEX has no such record");
  if (sets_address)
    hex->segment_address = big_endian(data, 2) << (kind == LINEAR ? 16 : 4);
  return true;
}

bool structdb_hex_read_motorola(structdb_hex *hex, char *body, GByteArray *bytes, GError **error) {
  g_autoptr(GByteArray) record = read_record(body + 1, 1, 0xff, error);
  if (!record)
    return false;
  if (*body < '1' || *body > '3')
    return true;
  size_t address_bytes = (size_t)(*body - '0') + 1;
  if (record->len < address_bytes + 2)
    return structdb_fail(error, "the record is too short for its address");
  return append_data(hex, big_endian(record->data + 1, address_bytes),
                     record->data + 1 + address_bytes, record->len - address_bytes - 2, bytes,
                     error);
}
