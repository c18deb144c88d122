#include "host/memory/regions.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_NAMED = 4 };

static void clear_region(void *region) {
  g_bytes_unref(((structdb_region *)region)->bytes);
}

GArray *structdb_regions_new(void) {
  GArray *regions = g_array_new(FALSE, FALSE, sizeof(structdb_region));
  g_array_set_clear_func(regions, clear_region);
  return regions;
}

static const uint8_t *data_at(const structdb_region *region, uint64_t address) {
  return (const uint8_t *)g_bytes_get_data(region->bytes, NULL) + (address - region->address);
}

static uint64_t last_address(const structdb_region *region) {
  return region->address + region->size_bytes - 1;
}

static bool check_agreement(const structdb_region *a, const structdb_region *b, GError **error) {
  uint64_t first = MAX(a->address, b->address);
  uint64_t last = MIN(last_address(a), last_address(b));
  for (uint64_t at = first; a->bytes && b->bytes && at >= first && at <= last; at++)
    if (*data_at(a, at) != *data_at(b, at))
      return structdb_fail(error, "the byte at 0x%" PRIx64 " is given twice, with two values", at);
  return true;
}

bool structdb_regions_add(GArray *regions, structdb_region region, GError **error) {
  bool ok =
      !region.size_bytes || last_address(&region) >= region.address ||
      structdb_fail(error, "the bytes at 0x%" PRIx64 " run past the last address", region.address);
  for (size_t i = 0; ok && region.size_bytes && i < regions->len; i++)
    ok = check_agreement(&g_array_index(regions, structdb_region, i), &region, error);
  if (ok && region.size_bytes)
    g_array_append_val(regions, region);
  else
    clear_region(&region);
  return ok;
}

size_t structdb_regions_read(const GArray *regions, uint64_t address, uint8_t *into,
                             size_t size_bytes) {
  for (size_t i = 0; i < regions->len; i++) {
    const structdb_region *region = &g_array_index(regions, structdb_region, i);
    if (address < region->address || address > last_address(region))
      continue;
    size_t held_bytes = (size_t)MIN(size_bytes, region->size_bytes - (address - region->address));
    if (region->bytes)
      memcpy(into, data_at(region, address), held_bytes);
    else
      memset(into, 0, held_bytes);
    return held_bytes;
  }
  return 0;
}

char *structdb_regions_text(const GArray *regions) {
  GString *text = g_string_new(regions->len ? NULL : "nothing");
  for (size_t i = 0; i < MIN(regions->len, MOST_NAMED); i++) {
    const structdb_region *region = &g_array_index(regions, structdb_region, i);
    g_string_append_printf(text, "%s0x%" PRIx64 " to 0x%" PRIx64, i ? ", " : "", region->address,
                           last_address(region));
  }
  return g_string_free(g_string_append(text, regions->len > MOST_NAMED ? " and more" : ""), FALSE);
}
