/* Takes a text apart from its start, by regular expressions. */
#ifndef STRUCTDB_TOOLS_PEEK_SCANNER_H
#define STRUCTDB_TOOLS_PEEK_SCANNER_H

#include "library/base/fail.h"

typedef struct structdb_scanner {
  const char *rest;
  char *taken; /* the last match, or its group if it has one. The owner frees it */
} structdb_scanner;

/* Passes over white space, and then over `pattern`, a string constant, if that is there. */
bool structdb_scanner_take(structdb_scanner *scanner, const char *pattern);

#endif
