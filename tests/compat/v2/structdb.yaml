declare: |
  struct bare_header { unsigned char id, length; };
protocols:
  checked:
    header: header
    sync: {start: START}
    id: id
    length: length
    trailer: "flags & 1 ? 2 : 0"
    checksum: {kind: crc-16/xmodem, from: 1, order: be}
    messages: [{type: reading, id: READING_ID, extra: 9}, {type: burst, id: 2}]
    short: zero-fill
    long: cut
    gaps: allowed
  summed: {header: header, sync: {start: 0x5a}, id: id, length: length, checksum: sum8}
  unchecked: {header: header, sync: {start: 0x55}, id: id, length: length}
  bare: {header: bare_header, id: id, length: length, holds-header: false}
  stuffed: {header: bare_header, framing: cobs, id: id, checksum: fletcher8}
