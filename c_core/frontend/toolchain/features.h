/* The real compiler's answers to __has_attribute, __has_builtin and their like. */
#ifndef STRUCTDB_FRONTEND_TOOLCHAIN_FEATURES_H
#define STRUCTDB_FRONTEND_TOOLCHAIN_FEATURES_H

#include "frontend/toolchain/profile.h"

G_BEGIN_DECLS

/* The operators, ending with NULL. */
extern const char *const structdb_feature_operators[];

/* Whether the compiler has that operator at all. */
bool structdb_features_has_operator(const structdb_profile *profile, const char *name);

/* For the probe: text that asks the common questions, and the reading of what it gives. */
void structdb_features_append_questions(GString *source);
void structdb_features_read_answers(structdb_profile *profile, const char *output);

/* Runs the compiler if the probe did not ask, and keeps the answer. */
bool structdb_features_answer(structdb_profile *profile, const char *name, const char *operand,
                              uint32_t *answer, GError **error);

G_END_DECLS
#endif
