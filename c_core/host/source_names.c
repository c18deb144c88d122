#include "host/source_names.h"

typedef enum file_kind { HEADER, SOURCE, PREPROCESSED, ASSEMBLY } file_kind;

typedef struct extension {
  const char *name;
  file_kind kind;
  const char *language;
} extension;

static const extension extensions[] = {
    {".c", SOURCE, "c"},
    {".h", HEADER, "c"},
    {".cc", SOURCE, "c++"},
    {".cp", SOURCE, "c++"},
    {".cpp", SOURCE, "c++"},
    {".cxx", SOURCE, "c++"},
    {".c++", SOURCE, "c++"},
    {".CPP", SOURCE, "c++"},
    {".C", SOURCE, "c++"},
    {".hh", HEADER, "c++"},
    {".hpp", HEADER, "c++"},
    {".hxx", HEADER, "c++"},
    {".h++", HEADER, "c++"},
    {".H", HEADER, "c++"},
    {".m", SOURCE, "objective-c"},
    {".mm", SOURCE, "objective-c++"},
    {".s", ASSEMBLY, NULL},
    {".S", ASSEMBLY, NULL},
    {".sx", ASSEMBLY, NULL},
    {".asm", ASSEMBLY, NULL},
    {".i", PREPROCESSED, "cpp-output"},
    {".ii", PREPROCESSED, "c++-cpp-output"},

};

static const extension *find_extension(const char *file) {
  for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++)
    if (g_str_has_suffix(file, extensions[i].name))
      return &extensions[i];
  return NULL;
}

static bool has_kind(const char *file, file_kind kind) {
  const extension *found = find_extension(file);
  return found && found->kind == kind;
}

bool structdb_file_is_header(const char *file) {
  return has_kind(file, HEADER);
}

bool structdb_file_is_source(const char *file) {
  return has_kind(file, SOURCE);
}

bool structdb_file_is_assembly(const char *file) {
  return has_kind(file, ASSEMBLY);
}

const char *structdb_file_language(const char *file) {
  const extension *found = find_extension(file);
  return found ? found->language : NULL;
}
