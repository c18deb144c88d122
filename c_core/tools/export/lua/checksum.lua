
-- Checksums. A CRC's state is in two halves, and its lowest byte is the one that meets the data.

local function work_out_crc(checksum, data)
  local low, high = checksum.start_low, checksum.start_high
  for at = 1, #data do
    local entry = bit.band(bit.bxor(low, data:byte(at)), 255) + 1
    low = bit.bxor(bit.bor(bit.rshift(low, 8), bit.lshift(high, 24)), checksum.table_low[entry])
    high = bit.bxor(bit.rshift(high, 8), checksum.table_high[entry])
  end
  local state = UInt64.new(low % 2 ^ 32, high % 2 ^ 32)
  if not checksum.reflect then
    state = state:bswap():rshift(64 - checksum.width)
  end
  return state:bxor(UInt64.fromhex(checksum.xorout))
end

local function work_out_checksum(checksum, data)
  if checksum.kind == "crc" then
    return work_out_crc(checksum, data)
  end
  local first, second = 0, 0
  for at = 1, #data do
    first = checksum.kind == "xor8" and bit.bxor(first, data:byte(at)) or (first + data:byte(at)) % 256
    second = (second + first) % 256
  end
  return UInt64.new(checksum.kind == "fletcher8" and second * 256 + first or first)
end
