#include "library/encode/ties.h"

#include "library/base/text.h"
#include "library/decode/walk.h"

#include <inttypes.h>

static structdb_spot spot_of(const structdb_tie *tie) {
  const structdb_control *control = tie->node->control;
  return (structdb_spot){tie->offset_bits + control->delta_bits, control->width_bits,
                         control->big_endian};
}

static uint64_t control_of(const structdb_tie *tie, const structdb_canvas *canvas) {
  return structdb_control_read(tie->node->control, structdb_canvas_bytes(canvas), tie->offset_bits);
}

static bool fill_count(const structdb_tie *tie, structdb_canvas *canvas, GError **error) {
  const structdb_control *control = tie->node->control;
  uint64_t count = structdb_datum_length(tie->datum);
  if (count > structdb_spot_mask(spot_of(tie)) >> control->is_signed)
    return structdb_datum_fail(tie->datum, error, STRUCTDB_ERROR_INVALID,
                               "it has %" PRIu64 " elements, which is more than '%s' can count",
                               count, control->name);
  /* Setting one element leaves the base's later ones in place. */
  if (!tie->datum->is_sparse || count > control_of(tie, canvas))
    structdb_canvas_give(canvas, spot_of(tie), count);
  return true;
}

bool structdb_tie_fill(const structdb_tie *tie, structdb_canvas *canvas, GError **error) {
  if (!tie->node->control ||
      structdb_canvas_given(canvas, spot_of(tie)) == structdb_spot_mask(spot_of(tie)))
    return true;
  if (!tie->member)
    return fill_count(tie, canvas, error);
  bool is_selected =
      structdb_selected(tie->node, structdb_canvas_bytes(canvas), tie->offset_bits) == tie->member;
  if (!is_selected && tie->member->cases->value_count)
    structdb_canvas_give(canvas, spot_of(tie), tie->member->cases->values[0]);
  return true;
}

static bool check_selector(const structdb_tie *tie, const structdb_canvas *canvas, GError **error) {
  const structdb_node *selected =
      structdb_selected(tie->node, structdb_canvas_bytes(canvas), tie->offset_bits);
  if (!selected || selected == tie->member)
    return true;
  return structdb_datum_fail(tie->datum, error, STRUCTDB_ERROR_INVALID,
                             "'%s' is %" PRId64 ", which selects '%s', not '%s'",
                             tie->node->control->name, (int64_t)control_of(tie, canvas),
                             selected->name ? selected->name : "another member",
                             tie->member->name ? tie->member->name : "this one");
}

bool structdb_tie_check(const structdb_tie *tie, const structdb_canvas *canvas, GError **error) {
  if (tie->member)
    return check_selector(tie, canvas, error);
  uint64_t given = structdb_datum_length(tie->datum);
  uint64_t found =
      structdb_array_length(tie->node, structdb_canvas_bytes(canvas), tie->offset_bits);
  if (tie->datum->is_sparse ? found >= given : found == given)
    return true;
  const char *noun = structdb_datum_is_single(tie->datum) ? "byte" : "element";
  if (!tie->node->control)
    return structdb_datum_fail(tie->datum, error, STRUCTDB_ERROR_INVALID,
                               "it has %" PRIu64 " %s%s, but there is room for %" PRIu64, given,
                               noun, structdb_text_plural(given), found);
  return structdb_datum_fail(tie->datum, error, STRUCTDB_ERROR_INVALID,
                             "it has %" PRIu64 " %s%s, but '%s' is %" PRId64
                             "; a count that is left out is filled in",
                             given, noun, structdb_text_plural(given), tie->node->control->name,
                             (int64_t)control_of(tie, canvas));
}
