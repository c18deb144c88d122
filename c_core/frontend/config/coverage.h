/* How much of the tree a database has seen. */
#ifndef STRUCTDB_FRONTEND_CONFIG_COVERAGE_H
#define STRUCTDB_FRONTEND_CONFIG_COVERAGE_H

typedef enum structdb_coverage {
  STRUCTDB_SEEN_WHOLE, /* a type or constant that does not exist is a mistake */
  STRUCTDB_SEEN_PART   /* it may be in another unit, so what needs it is left out */
} structdb_coverage;

#endif
