-- For the dissector that `structdb export wireshark` writes, whose first part is long lines of data.
std = "min"
max_line_length = false
read_globals = {"base", "bit", "expert", "ByteArray", "DESEGMENT_ONE_MORE_SEGMENT", "DissectorTable", "Int64", "Proto", "ProtoExpert", "ProtoField", "UInt64"}
