#include "tools/peek/scanner.h"

/* Each pattern is compiled once, and stays. */
static GRegex *compiled(const char *pattern) {
  static GHashTable *known;
  if (!known)
    known = g_hash_table_new(NULL, NULL);
  if (!g_hash_table_contains(known, pattern))
    g_hash_table_insert(known, (char *)pattern,
                        g_regex_new(pattern, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL));
  return g_hash_table_lookup(known, pattern);
}

bool structdb_scanner_take(structdb_scanner *scanner, const char *pattern) {
  while (g_ascii_isspace(*scanner->rest))
    scanner->rest++;
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(compiled(pattern), scanner->rest, 0, &match))
    return false;
  g_free(scanner->taken);
  scanner->taken = g_match_info_fetch(match, g_match_info_get_match_count(match) - 1);
  int end = 0;
  g_match_info_fetch_pos(match, 0, NULL, &end);
  scanner->rest += end;
  return true;
}
