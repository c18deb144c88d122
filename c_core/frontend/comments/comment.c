#include "frontend/comments/comment.h"

#include "library/base/text.h"

#include <string.h>

enum { MAX_LOOK_BACK = 16384 }; /* bounds the cost of a file that is one long line */

static bool is_blank(char c) {
  return c == ' ' || c == '\t' || c == '\r';
}

static const char *skip_blanks(const char *at, const char *end) {
  while (at < end && is_blank(*at))
    at++;
  return at;
}

static const char *skip_blanks_back(const char *at, const char *begin) {
  while (at > begin && is_blank(at[-1]))
    at--;
  return at;
}

static bool starts(const char *at, const char *end, const char *text) {
  return (size_t)(end - at) >= strlen(text) && !memcmp(at, text, strlen(text));
}

static const char *line_end(const char *at, const char *end) {
  const char *found = memchr(at, '\n', (size_t)(end - at));
  return found ? found : end;
}

/* The first character other than a blank on the line of `at`. */
static const char *line_start(structdb_source source, const char *at) {
  const char *start = at;
  while (start > source.begin && start[-1] != '\n' && at - start < MAX_LOOK_BACK)
    start--;
  if (start == source.begin)
    start += structdb_text_mark_bytes(start, (size_t)(at - start));
  return skip_blanks(start, at);
}

/* The end of the comment that starts at `at`, or NULL if none does. */
static const char *comment_end(const char *at, const char *end) {
  if (starts(at, end, "//"))
    return line_end(at, end);
  const char *close =
      starts(at, end, "/*") ? memmem(at + 2, (size_t)(end - at - 2), "*/", 2) : NULL;
  return close ? close + 2 : NULL;
}

/* Such as <b> or <<<, which is text. */
static bool is_tag(const char *at, const char *end) {
  const char *next = at + 1;
  while (next < end && g_ascii_isalnum(*next))
    next++;
  return next < end && (*next == '>' || *next == '<');
}

/* Of the comment's opening, with any mark of Doxygen's. */
static size_t opening_bytes(const char *at, const char *end) {
  if (end - at > 3 && strchr("*/!", at[2]) && at[3] == '<')
    return 4;
  return end - at > 2 && at[2] == '<' && !is_tag(at + 2, end) ? 3 : 2;
}

/* Whether it has the mark for a comment about what comes before it. */
static bool points_back(const char *at, const char *end) {
  return opening_bytes(at, end) > 2;
}

static void append_line(GString *text, const char *at, const char *end) {
  at = skip_blanks(at, end);
  while (at < end && *at == '*')
    at++;
  while (end > at && (is_blank(end[-1]) || end[-1] == '\\'))
    end--;
  for (; at < end; at++)
    g_string_append_c(text, *at ? *at : ' ');
  g_string_append_c(text, '\n');
}

static void append(structdb_comments *found, const char *at, const char *end) {
  if (found->taken && !g_hash_table_add(found->taken, (char *)at))
    return;
  structdb_mark *mark = found->marks ? g_tree_lookup(found->marks, at) : NULL;
  if (mark)
    mark->is_claimed = true;
  if (!found->hint_at)
    found->hint_at = structdb_marker_find(at, end);
  bool block = at[1] == '*';
  at += opening_bytes(at, end);
  end -= block ? 2 : 0;
  while (at < end && (*at == '/' || *at == '!'))
    at++;
  while (block && end > at && end[-1] == '*')
    end--;
  for (; at < end; at++) {
    const char *stop = line_end(at, end);
    append_line(found->text, at, stop);
    at = stop;
  }
}

/* The start of a comment that ends at `end`, blanks aside, and begins its own line; else NULL. */
static const char *comment_ending_at(structdb_source source, const char *end) {
  end = skip_blanks_back(end, source.begin);
  const char *start = line_start(source, end);
  if (starts(start, end, "//"))
    return start;
  if (end - source.begin < 4 || !starts(end - 2, end, "*/"))
    return NULL;
  for (const char *at = end - 4; end - at < MAX_LOOK_BACK; at--) {
    if (starts(at, end, "/*") && at == line_start(source, at))
      return at;
    if (at == source.begin || starts(at, end, "*/"))
      break;
  }
  return NULL;
}

/* A line comment that sits under the previous line's trailing comment continues it. */
static bool continues_trailing(structdb_source source, const char *comment, const char *at) {
  const char *start = skip_blanks_back(comment, source.begin);
  size_t column = (size_t)(comment - start);
  const char *own = skip_blanks_back(at, source.begin);
  if (start == source.begin || column <= (size_t)(at - own))
    return false;
  const char *previous = line_start(source, start - 1);
  size_t length = (size_t)(start - previous);
  return memmem(previous, length, "//", 2) || memmem(previous, length, "/*", 2);
}

static const char *directive_end(const char *at, const char *end) {
  while (at < end && *at != '\n') {
    const char *comment = comment_end(at, end);
    const char *after_slash = *at == '\\' ? skip_blanks(at + 1, end) : end;
    if (after_slash < end && *after_slash == '\n')
      at = after_slash + 1;
    else
      at = comment ? comment : at + 1;
  }
  return at;
}

/* Whether the text holds only blank lines, comments and directives that bring in no code. */
static bool holds_no_code(const char *at, const char *end) {
  while (at < end) {
    const char *comment = comment_end(at, end);
    if (comment)
      at = comment;
    else if (g_ascii_isspace(*at))
      at++;
    else if (*at == '#' && !starts(skip_blanks(at + 1, end), end, "include"))
      at = directive_end(at, end);
    else
      return false;
  }
  return true;
}

/* Appends the comment at `at`, and those on the lines straight after it. */
static void append_block(structdb_comments *found, const char *at, const char *limit) {
  for (const char *end; at < limit && (end = comment_end(at, limit));) {
    append(found, at, end);
    at = skip_blanks(end, limit);
    if (at < limit && *at == '\n')
      at = skip_blanks(at + 1, limit);
  }
}

/* `first` is where the declaration, or the comments straight above it, begin. */
static void append_distant_hints(structdb_comments *found, structdb_source source,
                                 const char *first) {
  g_autoptr(GPtrArray) distant = g_ptr_array_new();
  const char *limit = first;
  for (structdb_mark *mark; (mark = structdb_marks_before(found->marks, limit));
       limit = mark->begin) {
    bool is_in_file = (uintptr_t)mark->begin >= (uintptr_t)source.begin && mark->end <= limit;
    if (!is_in_file || mark->begin != line_start(source, mark->begin) ||
        !holds_no_code(mark->end, limit))
      break;
    if (points_back(mark->begin, mark->end) || continues_trailing(source, mark->begin, first))
      break;
    g_ptr_array_add(distant, mark);
  }
  for (unsigned i = distant->len; i-- > 0;) {
    const char *next = i ? ((structdb_mark *)distant->pdata[i - 1])->begin : first;
    append_block(found, ((structdb_mark *)distant->pdata[i])->begin, next);
  }
}

void structdb_comments_before(structdb_comments *found, structdb_source source, const char *at) {
  const char *first = comment_ending_at(source, at);
  if (!first) {
    /* Macros and attributes may precede the declaration on its line; another declaration not. */
    const char *start = line_start(source, at);
    for (const char *c = start; c < at; c++)
      if (*c && strchr(";{},", *c))
        return;
    at = first = start;
  }
  for (;;) {
    const char *end = skip_blanks_back(first, source.begin);
    const char *earlier =
        end > source.begin && end[-1] == '\n' ? comment_ending_at(source, end - 1) : NULL;
    if (!earlier || points_back(earlier, at) || continues_trailing(source, earlier, at))
      break;
    first = earlier;
  }
  if (found->marks)
    append_distant_hints(found, source, first);
  for (const char *end; first < at && (end = comment_end(first, at));) {
    append(found, first, end);
    for (first = end; first < at && g_ascii_isspace(*first);)
      first++;
  }
}

/* Takes comments on later lines for as long as they belong to the line that ends at `at`. */
static void append_continuation(structdb_comments *found, structdb_source source, const char *at,
                                bool after_comment) {
  const char *first = line_start(source, at);
  size_t indent = (size_t)(first - skip_blanks_back(first, source.begin));
  while (at < source.end && *at == '\n') {
    const char *next = skip_blanks(at + 1, source.end);
    const char *end = comment_end(next, source.end);
    bool deeper = after_comment && (size_t)(next - at - 1) > indent;
    if (!end || !(deeper || points_back(next, end)))
      return;
    append(found, next, end);
    at = skip_blanks(end, source.end);
  }
}

void structdb_comments_after(structdb_comments *found, structdb_source source, const char *at) {
  bool closed = false;
  bool any = false;
  int depth = 0;
  while (at < source.end && *at != '\n') {
    const char *end = comment_end(at, source.end);
    if (end) {
      append(found, at, end);
      any = true;
      at = end;
      continue;
    }
    bool ends_parent = *at == '}' && !depth;
    if (ends_parent || (closed && !is_blank(*at)))
      return;
    depth += (*at == '(') - (*at == ')');
    closed |= depth <= 0 && (*at == ';' || *at == ',');
    at++;
  }
  append_continuation(found, source, at, any);
}

void structdb_comments_inside(structdb_comments *found, structdb_source source, const char *at) {
  at = skip_blanks(at, source.end);
  for (const char *end; (end = comment_end(at, source.end)); at = skip_blanks(end, source.end))
    append(found, at, end);
}
