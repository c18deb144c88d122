/* CRCs by their names in Greg Cook's Catalogue of parametrised CRC algorithms. */
#ifndef STRUCTDB_FRONTEND_CONFIG_CATALOGUE_H
#define STRUCTDB_FRONTEND_CONFIG_CATALOGUE_H

#include "library/base/nearest.h"
#include "library/model/protocol.h"

/* Sets the kind, name and numbers of `checksum`. Takes no notice of case. */
bool structdb_catalogue_find(const char *name, structdb_checksum *checksum);

void structdb_catalogue_offer(structdb_nearest *search);

#endif
