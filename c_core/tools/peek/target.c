#include "tools/peek/target.h"

#include "host/memory/core.h"
#include "host/memory/dump.h"
#include "host/signals.h"
#include "tools/peek/same_build.h"

static bool read_dumps(const structdb_peek_options *options, GArray *regions, uint64_t *entry,
                       GError **error) {
  for (char *const *dump = options->dumps; dump && *dump; dump++)
    if (!structdb_dump_read(*dump, regions, error))
      return false;
  return !options->core || structdb_core_read(options->core, regions, entry, error);
}

static bool check_target(const structdb_db *db, const structdb_program *program, const char *path,
                         GError **error) {
  bool has_same_width = program->is_64_bit == (db->target.pointer_bits > 32);
  return (has_same_width && program->big_endian == db->target.big_endian) ||
         structdb_fail(error, "%s is for another processor than the database, which is for %s",
                       path, db->target.triple);
}

static bool join(structdb_peek_target *self, GError **error) {
  structdb_probe_options how = self->options->probe;
  structdb_program *program = &self->program;
  uint64_t entry = program->entry;
  how.big_endian = program->big_endian;
  structdb_signals_catch();
  self->memory.probe = structdb_probe_open(&how, error);
  if (!self->memory.probe || (self->options->watch_seconds > 0 && self->options->count > 1 &&
                              !structdb_probe_check_watch(self->memory.probe, error)))
    return false;
  if (program->is_movable &&
      !structdb_probe_find_entry(self->memory.probe, program->is_64_bit ? 8 : 4, &entry, error))
    return false;
  if (entry == program->entry)
    return true;
  structdb_program_deinit(program);
  return structdb_program_read(program, self->options->program, entry, error);
}

/* All that is slow, or that can fail by itself, comes before a live target is touched. */
bool structdb_peek_target_open(structdb_peek_target *target, const structdb_db *db,
                               const structdb_peek_options *options, GError **error) {
  *target =
      (structdb_peek_target){.db = db, .options = options, .memory.program = &target->program};
  uint64_t entry = 0;
  if (options->dumps || options->core)
    target->memory.dumped = structdb_regions_new();
  if (!read_dumps(options, target->memory.dumped, &entry, error) ||
      !structdb_program_read(&target->program, options->program, entry, error) ||
      !check_target(db, &target->program, options->program, error))
    return false;
  if (!options->allows_mismatch &&
      !(target->staleness = structdb_staleness_create(db, options->program, error)))
    return false;
  if (structdb_peek_is_live(options) && !join(target, error))
    return false;
  target->linkage = structdb_linkage_create(db, &target->program);
  bool has_source = target->memory.dumped || target->memory.probe;
  return !has_source || options->allows_mismatch ||
         structdb_check_same_build(&target->memory, options->probe.report, error);
}

void structdb_peek_target_close(structdb_peek_target *target) {
  g_clear_pointer(&target->memory.probe, structdb_probe_close);
  g_clear_pointer(&target->memory.dumped, g_array_unref);
  g_clear_pointer(&target->linkage, structdb_linkage_free);
  g_clear_pointer(&target->staleness, structdb_staleness_free);
  structdb_program_deinit(&target->program);
}

void structdb_peek_target_look(const structdb_peek_target *target, structdb_look *look) {
  *look = (structdb_look){.types = {.db = target->db,
                                    .staleness = target->staleness,
                                    .allows_uncertain = target->options->allows_uncertain,
                                    .shows_hex = target->options->shows_hex},
                          .memory = &target->memory,
                          .linkage = target->linkage};
  structdb_types_init(&look->types);
}
