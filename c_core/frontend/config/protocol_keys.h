/* Reads the `protocols` of one file. */
#ifndef STRUCTDB_FRONTEND_CONFIG_PROTOCOL_KEYS_H
#define STRUCTDB_FRONTEND_CONFIG_PROTOCOL_KEYS_H

#include "frontend/config/document.h"

/* A protocol that the config has already keeps the keys that this one does not give. */
void structdb_config_read_protocols(structdb_config *config, structdb_document *document,
                                    const yaml_node_t *node);

void structdb_protocol_entry_free(void *pointer);

#endif
