#include "library/encode/line.h"

#include "library/base/nearest.h"
#include "library/base/text.h"
#include "library/model/lookup.h"

#include <inttypes.h>
#include <string.h>

static const char *const keys[] = {"type",    "id",   "header",  "payload", "excess",
                                   "trailer", "time", "channel", "packet"};
enum { KEYS_BEFORE_TIME = 6 };

bool structdb_line_has_key(const char *path) {
  g_autofree char *first = g_strndup(path, strcspn(path, ".["));
  /* Many payloads have a member named `time` or `channel`, and a path means that. */
  return structdb_text_index(first, keys, KEYS_BEFORE_TIME) >= 0;
}

bool structdb_line_check(const structdb_line *line, GError **error) {
  const structdb_datum *object = line->values;
  if (structdb_datum_is_given(object) && object->kind != STRUCTDB_DATUM_OBJECT)
    return structdb_fail_as(error, STRUCTDB_ERROR_INVALID,
                            "expected an object with a \"type\" and a \"payload\"");
  for (const structdb_datum *key = object->first; key; key = key->next) {
    if (structdb_text_index(key->name, keys, G_N_ELEMENTS(keys)) < 0)
      return structdb_datum_fail(
          key, error, STRUCTDB_ERROR_NOT_FOUND,
          "a frame has no such key; the message's members go in \"payload\"");
    if (structdb_datum_find(object, key->name, NULL) != key)
      return structdb_datum_fail(key, error, STRUCTDB_ERROR_INVALID, "it is given twice");
  }
  return true;
}

const structdb_datum *structdb_line_part(const structdb_line *line, const char *key) {
  const structdb_datum *part = structdb_datum_find(line->overrides, key, NULL);
  if (!structdb_datum_is_given(part))
    part = structdb_datum_find(line->values, key, NULL);
  return structdb_datum_is_given(part) && part->kind != STRUCTDB_DATUM_NONE ? part : NULL;
}

/* What is asked for. A part that is not given matches any message. */
typedef struct request {
  const structdb_datum *name, *id;
  const structdb_type *type; /* if the name is not the one that a decoder prints */
  uint64_t number;
} request;

static bool has_name(const request *asked, const structdb_message *message) {
  return !asked->name || message->listing.type == asked->type ||
         !strcmp(message->name, asked->name->text);
}

static bool has_id(const request *asked, const structdb_message *message) {
  return !asked->id || asked->number == message->listing.id || asked->number == message->sent_id;
}

static size_t count_matches(const request *asked, const structdb_protocol_plan *protocol,
                            const structdb_message **match) {
  size_t count = 0;
  for (size_t i = 0; i < protocol->messages->len; i++) {
    const structdb_message *message = protocol->messages->pdata[i];
    if (has_id(asked, message) && has_name(asked, message)) {
      *match = message;
      count++;
    }
  }
  return count;
}

static void fail_to_find(const request *asked, const structdb_protocol_plan *protocol,
                         GError **error) {
  structdb_nearest search = {.wanted = asked->name ? asked->name->text : ""};
  for (size_t i = 0; asked->name && i < protocol->messages->len; i++) {
    const structdb_message *message = protocol->messages->pdata[i];
    structdb_nearest_offer(&search, message->name);
    if (has_name(asked, message)) {
      structdb_datum_fail(asked->id, error, STRUCTDB_ERROR_INVALID,
                          "the id of '%s' is %" PRId64 ", not %" PRId64, message->name,
                          (int64_t)message->listing.id, (int64_t)asked->number);
      return;
    }
  }
  const structdb_datum *culprit = asked->name ? asked->name : asked->id;
  g_autofree char *advice = structdb_nearest_advice(&search);
  structdb_datum_fail(culprit, error, STRUCTDB_ERROR_NOT_FOUND,
                      "the protocol has no message '%.100s'%s", culprit ? culprit->text : "",
                      advice);
}

static bool read_request(const structdb_line *line, request *asked, GError **error) {
  *asked =
      (request){.name = structdb_line_part(line, "type"), .id = structdb_line_part(line, "id")};
  if (asked->name && asked->name->kind != STRUCTDB_DATUM_STRING)
    return structdb_datum_fail(asked->name, error, STRUCTDB_ERROR_INVALID,
                               "expected a message's name");
  if (asked->id && !(asked->id->text && structdb_text_number(asked->id->text, &asked->number)))
    return structdb_datum_fail(asked->id, error, STRUCTDB_ERROR_INVALID,
                               "expected a message's number");
  return true;
}

const structdb_message *structdb_line_message(const structdb_line *line, const structdb_db *db,
                                              const structdb_protocol_plan *protocol,
                                              GError **error) {
  request asked;
  if (!read_request(line, &asked, error))
    return NULL;
  const structdb_message *match = NULL;
  size_t count = count_matches(&asked, protocol, &match);
  if (!count && asked.name) {
    asked.type = structdb_db_lookup(db, asked.name->text, NULL);
    count = count_matches(&asked, protocol, &match);
  }
  if (!count)
    fail_to_find(&asked, protocol, error);
  else if (count > 1 && asked.name)
    structdb_datum_fail(asked.name, error, STRUCTDB_ERROR_AMBIGUOUS,
                        "'%s' has %zu ids; give its \"id\" too", asked.name->text, count);
  else if (count > 1)
    structdb_error_set_as(error, STRUCTDB_ERROR_AMBIGUOUS,
                          "the frame needs a \"type\": the name of its message");
  return count == 1 ? match : NULL;
}
