/* CMocka, with the headers that it needs first. */
#ifndef STRUCTDB_TESTS_UNIT_H
#define STRUCTDB_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#endif
