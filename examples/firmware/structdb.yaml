# How the UART's frames are built. The messages are the structs that have an id= hint.
protocols:
  telemetry:
    header: frame_header
    sync: {sync: FRAME_SYNC}
    id: id
    length: length
    checksum: {kind: crc-16/modbus}
