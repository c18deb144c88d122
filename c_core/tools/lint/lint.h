/* The files that the CI gate keeps and hands on. */
#ifndef STRUCTDB_TOOLS_LINT_LINT_H
#define STRUCTDB_TOOLS_LINT_LINT_H

#include "frontend/rules/finding.h"

/* A baseline remembers each finding by rule, file and subject, and padding by its holes. It holds
 * no line numbers. */
bool structdb_baseline_write(const GPtrArray *findings, const char *path, GError **error);

/* Removes the findings that the baseline holds. Adds a description to `stale` for each entry that
 * matched none, unless its rule is in `disabled`. */
bool structdb_baseline_apply(GPtrArray *findings, const char *path, unsigned disabled,
                             GPtrArray *stale, GError **error);

/* SARIF 2.1.0. `failures` are the messages of the units that were not analysed. The findings' files
 * are read from `root`, for their columns. */
bool structdb_sarif_write(const GPtrArray *findings, const GPtrArray *failures, const char *root,
                          const char *path, GError **error);

#endif
