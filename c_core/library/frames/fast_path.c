#include "library/frames/fast_path.h"

#include <string.h>

static void add_protocol(structdb_fast_path *self, const structdb_protocol_plan *protocol) {
  bool is_suited = protocol->checksum_bytes && protocol->length.expression && !protocol->carrier &&
                   !protocol->end.size_bytes;
  const structdb_header_plan *first =
      protocol->carrier ? &protocol->carrier->header : &protocol->header;
  int count = 0;
  for (int byte = 0; byte <= UINT8_MAX; byte++) {
    if (structdb_header_has_sync(first, (structdb_bytes){&(uint8_t){(uint8_t)byte}, 1})) {
      self->protocols[byte] = is_suited && !self->starts[byte] ? protocol : NULL;
      self->starts[byte] = true;
    }
    if (self->starts[byte])
      self->sole_start = count++ ? -1 : byte;
  }
}

void structdb_fast_path_init(structdb_fast_path *path, const GPtrArray *protocols) {
  *path = (structdb_fast_path){0};
  for (size_t i = 0; i < protocols->len; i++)
    add_protocol(path, protocols->pdata[i]);
}

size_t structdb_fast_path_gap(const structdb_fast_path *path, structdb_bytes bytes) {
  if (path->sole_start >= 0) {
    const uint8_t *found = memchr(bytes.data, path->sole_start, bytes.size_bytes);
    return found ? (size_t)(found - bytes.data) : bytes.size_bytes;
  }
  size_t gap_bytes = 0;
  while (gap_bytes < bytes.size_bytes && !path->starts[bytes.data[gap_bytes]])
    gap_bytes++;
  return gap_bytes;
}

bool structdb_fast_path_read(const structdb_fast_path *path, structdb_bytes bytes,
                             const structdb_facts *packet, structdb_frame *frame) {
  const structdb_protocol_plan *protocol = path->protocols[*bytes.data];
  if (!protocol || bytes.size_bytes < protocol->header.size_bytes ||
      !structdb_header_has_sync(&protocol->header, bytes))
    return false;
  int64_t length = 0;
  int64_t trailer = 0;
  if (!structdb_formula_evaluate(&protocol->id, bytes, packet, &frame->id) ||
      !structdb_formula_evaluate(&protocol->length, bytes, packet, &length) ||
      !structdb_formula_evaluate(&protocol->trailer, bytes, packet, &trailer) ||
      !structdb_formula_holds(&protocol->require, bytes, packet) ||
      (uint64_t)(length | trailer) >= STRUCTDB_MAX_RECORD_BYTES)
    return false;
  const structdb_message *message = structdb_protocol_find_message(protocol, frame->id);
  size_t end = protocol->header.size_bytes + (size_t)length;
  frame->size_bytes = end + protocol->closing_bytes + (size_t)trailer;
  if (!message || !message->fixed_bytes || frame->size_bytes > bytes.size_bytes)
    return false;
  if (message->when.expression || message->next_of_id)
    return false;
  size_t start = message->holds_header ? 0 : protocol->header.size_bytes;
  if ((!message->fills_short && end - start < message->fixed_bytes) ||
      (!message->cuts_long && end - start > message->fixed_bytes))
    return false;
  frame->protocol = protocol;
  frame->message = message;
  frame->packet = packet;
  frame->prefix_bytes = 0;
  frame->ends_with_packet = false;
  frame->status = STRUCTDB_HEADER_VALID;
  frame->is_whole = true;
  frame->checksum_at = end;
  frame->header = (structdb_bytes){bytes.data, protocol->header.size_bytes};
  frame->payload = (structdb_bytes){bytes.data + start, end - start};
  return true;
}
