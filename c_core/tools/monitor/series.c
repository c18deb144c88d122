#include "tools/monitor/series.h"

#include "library/decode/decoder.h"
#include "library/decode/shortest.h"
#include "library/model/lookup.h"
#include "library/print/print.h"
#include "library/print/quote.h"
#include "tools/monitor/outline.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CSV_VALUES = 4000000 };

/* Finds a series' value in each entry. */
typedef struct finder {
  structdb_series series;
  const structdb_decoder *decoder; /* that `steps` are for */
  GArray *steps;                   /* NULL if its type lacks the path */
  guint reading;                   /* the index of a variable's */
} finder;

typedef struct sample {
  const structdb_chunk *chunk;
  const structdb_entry *entry;
  size_t column;
} sample;

static finder make_finder(structdb_series series) {
  finder made = {.series = series, .reading = G_MAXUINT};
  if (series.track)
    g_ptr_array_find_with_equal_func(series.track->paths, series.path, g_str_equal, &made.reading);
  return made;
}

static void clear_finder(finder *self) {
  g_clear_pointer(&self->steps, g_array_unref);
}

static const structdb_node *last_node(const GArray *steps) {
  return g_array_index(steps, structdb_step, steps->len - 1).node;
}

static bool keeps_meaning(const structdb_node *old, const structdb_node *new) {
  if (g_strcmp0(old->unit, new->unit) != 0 || !old->enumeration != !new->enumeration)
    return false;
  for (size_t i = 0; old->enumeration && i < old->enumeration->count; i++) {
    const structdb_item *item =
        structdb_enum_item(new->enumeration->type, old->enumeration->sorted[i]->name);
    if (!item || item->value != old->enumeration->sorted[i]->value)
      return false;
  }
  return true;
}

/* A value in an earlier unit, or by earlier enumerators, does not belong on today's axis. */
static GArray *find_steps(const structdb_series *series, const structdb_plan *plan) {
  const structdb_plan *latest =
      g_hash_table_lookup(series->latest->plans, structdb_message_name(plan->type));
  g_autoptr(GArray) steps = structdb_path_parse(plan, series->path, NULL);
  g_autoptr(GArray) now = latest ? structdb_path_parse(latest, series->path, NULL) : NULL;
  return steps && now && keeps_meaning(last_node(steps), last_node(now)) ? g_steal_pointer(&steps)
                                                                         : NULL;
}

static bool find_value(finder *self, sample at, structdb_value *value) {
  if (at.entry->decoder != self->decoder) {
    clear_finder(self);
    self->decoder = at.entry->decoder;
    self->steps = find_steps(&self->series, &self->decoder->plan);
  }
  structdb_bytes record = {at.chunk->bytes->data + at.entry->offset_bytes, at.entry->size_bytes};
  return self->steps &&
         structdb_locate(
             &(structdb_path){NULL, (structdb_step *)self->steps->data, self->steps->len}, record,
             value) &&
         !structdb_kind_is_container(value->kind);
}

static structdb_reading find_reading(const finder *self, sample at) {
  structdb_reading reading = {NAN, ""};
  if (self->reading < at.entry->size_bytes / sizeof reading)
    memcpy(&reading,
           at.chunk->bytes->data + at.entry->offset_bytes + self->reading * sizeof reading,
           sizeof reading);
  return reading;
}

static double find_number(finder *self, sample at) {
  structdb_value value;
  if (!at.entry->decoder)
    return find_reading(self, at).number;
  return find_value(self, at, &value) ? structdb_value_plotted(&value) : NAN;
}

/* Calls `visit` for each entry in the range. `edges` gets the nearest entry before it and the
 * nearest after it. */
static void visit_range(const structdb_track *track, double from, double to, sample edges[2],
                        void (*visit)(void *context, sample at), void *context) {
  for (const GList *link = track ? track->chunks.head : NULL; link; link = link->next) {
    const structdb_chunk *chunk = link->data;
    const structdb_entry *entries = (const structdb_entry *)chunk->entries->data;
    size_t first = chunk->most_time < from ? chunk->entries->len - 1 : 0;
    size_t end = chunk->least_time > to ? 1 : chunk->entries->len;
    for (const structdb_entry *entry = entries + first; entry < entries + end; entry++) {
      sample at = {chunk, entry, 0};
      if (entry->time < from && (!edges[0].entry || entry->time >= edges[0].entry->time))
        edges[0] = at;
      else if (entry->time > to && (!edges[1].entry || entry->time < edges[1].entry->time))
        edges[1] = at;
      else if (entry->time >= from && entry->time <= to)
        visit(context, at);
    }
  }
}

typedef struct point {
  double time, number;
} point;

typedef struct bucket {
  point first, least, greatest, last;
  bool is_used, follows_gap;
} bucket;

typedef struct thinner {
  finder values;
  bucket *buckets; /* with one more at each end, for the edges */
  double from, per_second;
  size_t count;
  bool is_in_gap;
} thinner;

static void add_point(thinner *self, bucket *into, sample at) {
  point next = {at.entry->time, find_number(&self->values, at)};
  bool follows_gap = self->is_in_gap || at.entry->follows_gap;
  self->is_in_gap = isnan(next.number);
  if (self->is_in_gap)
    return;
  if (!into->is_used)
    *into = (bucket){next, next, next, next, true, follows_gap};
  into->least = next.number < into->least.number ? next : into->least;
  into->greatest = next.number > into->greatest.number ? next : into->greatest;
  into->last = next;
}

static void add_to_bucket(void *context, sample at) {
  thinner *self = context;
  add_point(self,
            &self->buckets[1 + MIN((size_t)((at.entry->time - self->from) * self->per_second),
                                   self->count - 1)],
            at);
}

static int compare_points(const void *left, const void *right) {
  double a = ((const point *)left)->time;
  double b = ((const point *)right)->time;
  return (a > b) - (a < b);
}

static void write_bucket(json_t *points, const bucket *each, point *latest) {
  point four[] = {each->first, each->least, each->greatest, each->last};
  qsort(four, G_N_ELEMENTS(four), sizeof *four, compare_points);
  if (each->follows_gap && json_array_size(points))
    json_array_append_new(points, json_pack("[fn]", (latest->time + four->time) / 2));
  for (size_t i = 0; i < G_N_ELEMENTS(four); i++) {
    if (four[i].time != latest->time || four[i].number != latest->number)
      json_array_append_new(points, json_pack("[ff]", four[i].time, four[i].number));
    *latest = four[i];
  }
}

json_t *structdb_series_thin(structdb_series series, double from, double to, size_t buckets) {
  g_autofree bucket *all = g_new0(bucket, buckets + 2);
  thinner self = {make_finder(series), all, from, (double)buckets / (to - from), buckets, false};
  sample edges[2] = {0};
  visit_range(series.track, from, to, edges, add_to_bucket, &self);
  if (edges[1].entry)
    add_point(&self, &all[buckets + 1], edges[1]);
  if (edges[0].entry)
    add_point(&self, all, edges[0]);
  clear_finder(&self.values);
  json_t *points = json_array();
  point latest = {NAN, NAN};
  for (size_t i = 0; i < buckets + 2; i++)
    if (all[i].is_used)
      write_bucket(points, &all[i], &latest);
  return points;
}

static void keep_last(void *context, sample at) {
  *(sample *)context = at;
}

json_t *structdb_series_read(structdb_series series, double time) {
  sample edges[2] = {0};
  sample exact = {0};
  visit_range(series.track, time, time, edges, keep_last, &exact);
  sample at = exact.entry ? exact : edges[0];
  if (!at.entry ||
      (!exact.entry && (edges[1].entry ? edges[1].entry->follows_gap
                                       : structdb_track_has_stopped(series.track, time))))
    return json_null();
  finder values = make_finder(series);
  structdb_value value;
  g_autofree char *text = !at.entry->decoder ? g_strdup(find_reading(&values, at).text)
                          : find_value(&values, at, &value) ? structdb_value_shown(&value)
                                                            : NULL;
  clear_finder(&values);
  return text ? json_pack("{sf ss}", "time", at.entry->own_time, "text", text) : json_null();
}

static void collect(void *samples, sample at) {
  if (((GArray *)samples)->len <= MOST_CSV_VALUES)
    g_array_append_val(samples, at);
}

/* Values of one frame stay together, also where several frames have one time. */
static int compare_samples(const void *left, const void *right) {
  const sample *a = left;
  const sample *b = right;
  if (a->entry->time != b->entry->time)
    return a->entry->time < b->entry->time ? -1 : 1;
  if (a->chunk->track != b->chunk->track)
    return strcmp(a->chunk->track->name, b->chunk->track->name);
  uint64_t first = a->chunk->first_count +
                   (uint64_t)(a->entry - (const structdb_entry *)a->chunk->entries->data);
  uint64_t second = b->chunk->first_count +
                    (uint64_t)(b->entry - (const structdb_entry *)b->chunk->entries->data);
  return (first > second) - (first < second);
}

static void write_cell(structdb_sink *sink, finder *values, sample at) {
  structdb_value value;
  if (!at.entry->decoder)
    structdb_sink_text(sink, find_reading(values, at).text);
  else if (find_value(values, at, &value))
    structdb_print_cell(sink, &value);
}

static void write_rows(structdb_sink *sink, finder *finders, size_t count, const GArray *samples,
                       bool has_no_times) {
  const sample *end = (const sample *)samples->data + samples->len;
  for (const sample *next = (const sample *)samples->data; next && next < end;) {
    const structdb_entry *entry = next->entry;
    char *at = structdb_sink_room(sink, STRUCTDB_SHORTEST_BYTES);
    structdb_sink_advance(sink, has_no_times
                                    ? structdb_digits_write_any(at, (uint64_t)entry->time)
                                    : at + structdb_shortest_text(entry->own_time, false, at));
    for (size_t column = 0; column < count; column++) {
      structdb_sink_char(sink, ',');
      if (next < end && next->entry == entry && next->column == column)
        write_cell(sink, &finders[column], *next++);
    }
    structdb_sink_char(sink, '\n');
  }
}

bool structdb_series_write_csv(const structdb_series *series, size_t count, double from, double to,
                               bool has_no_times, GString *csv, GError **error) {
  g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(sample));
  g_autofree finder *finders = g_new(finder, count + 1);
  structdb_sink sink;
  structdb_sink_init(&sink, NULL, csv);
  structdb_sink_text(&sink, has_no_times ? "frame" : "time");
  for (size_t column = 0; column < count; column++) {
    size_t first = samples->len;
    visit_range(series[column].track, from, to, (sample[2]){0}, collect, samples);
    for (size_t i = first; i < samples->len; i++)
      g_array_index(samples, sample, i).column = column;
    finders[column] = make_finder(series[column]);
    structdb_sink_char(&sink, ',');
    structdb_print_string(&sink, structdb_bytes_of(series[column].title), STRUCTDB_FORMAT_CSV);
  }
  if (samples->len > MOST_CSV_VALUES)
    return structdb_fail(
        error, "that is more than the limit of %d values; zoom in, or use structdb decode --split",
        MOST_CSV_VALUES);
  structdb_sink_char(&sink, '\n');
  g_array_sort(samples, compare_samples);
  write_rows(&sink, finders, count, samples, has_no_times);
  structdb_sink_drain(&sink);
  for (size_t column = 0; column < count; column++)
    clear_finder(&finders[column]);
  return true;
}
