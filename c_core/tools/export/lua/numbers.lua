
-- Numbers from bytes. `data` is a string, offsets are in bits, and bits past the end are zeros.

-- Bit 0 is the first byte's lowest in little-endian data, and its highest in big-endian data.
-- The result is exact up to 53 bits.
local function read_bits(data, offset, width, big)
  local value, done = 0, 0
  while done < width do
    local skipped = (offset + done) % 8
    local count = math.min(8 - skipped, width - done)
    local byte = data:byte(math.floor((offset + done) / 8) + 1) or 0
    local piece = math.floor(byte / 2 ^ (big and 8 - skipped - count or skipped)) % 2 ^ count
    value = big and value * 2 ^ count + piece or value + piece * 2 ^ done
    done = done + count
  end
  return value
end

-- `count` bits of a number, from its bit of weight 2 ^ `lowest` up.
local function read_part(node, data, offset, lowest, count)
  return read_bits(data, offset + (node.big and node.bits - lowest - count or lowest), count, node.big)
end

local function is_negative(node, data, offset)
  return node.signed and read_part(node, data, offset, node.bits - 1, 1) == 1
end

local function read_unsigned64(node, data, offset)
  local low_bits = math.min(node.bits, 32)
  return UInt64.new(read_part(node, data, offset, 0, low_bits), read_part(node, data, offset, low_bits, node.bits - low_bits))
end

-- With its sign extended, if it has one.
local function read_int64(node, data, offset)
  local value = read_unsigned64(node, data, offset)
  if node.bits < 64 and is_negative(node, data, offset) then
    value = value:bor(UInt64.max():lshift(node.bits))
  end
  return Int64.fromhex(value:tohex())
end

-- An integer as a Lua number.
local function read_integer(node, data, offset)
  if node.bits > 53 and node.bits <= 64 and node.signed then
    return read_int64(node, data, offset):tonumber()
  end
  return read_bits(data, offset, node.bits, node.big) - (is_negative(node, data, offset) and 2 ^ node.bits or 0)
end

-- An integer of any width, in decimal.
local function read_wide(node, data, offset)
  local negative = is_negative(node, data, offset)
  local digits = {0}
  local function multiply_and_add(factor, carry)
    for place = 1, #digits do
      local sum = digits[place] * factor + carry
      digits[place], carry = sum % 10, math.floor(sum / 10)
    end
    digits[#digits + 1] = carry > 0 and carry or nil
  end
  for place = node.bits - 1, 0, -1 do
    local is_set = read_part(node, data, offset, place, 1) == 1
    multiply_and_add(2, is_set ~= (negative or false) and 1 or 0)
  end
  multiply_and_add(1, negative and 1 or 0)
  return (negative and "-" or "") .. table.concat(digits):reverse()
end

-- The double with the fewest digits that stands for this float, so that 0.1f equals 0.1 in a filter.
local function shorten_single(size)
  local power = 2 ^ math.floor(math.log(size) / math.log(2))
  power = power > size and power / 2 or power * 2 <= size and power * 2 or power
  local gap = math.max(power, 2 ^ -126) / 2 ^ 23
  local gap_below = size == power and power > 2 ^ -126 and gap / 2 or gap
  local is_even = size / gap % 2 == 0
  for digits = 6, 9 do
    local short = tonumber(string.format("%." .. digits .. "g", size))
    local spare = short > size and gap / 2 - (short - size) or gap_below / 2 - (size - short)
    if spare > 0 or (spare == 0 and is_even) then
      return short
    end
  end
  return size
end

local function read_float(node, data, offset)
  local format = node.float
  local point = format.fraction_bits - (format.explicit_one and 1 or 0)
  local exponent = read_part(node, data, offset, format.fraction_bits, format.exponent_bits)
  local is_minus = read_part(node, data, offset, format.fraction_bits + format.exponent_bits, 1) == 1
  local top = 2 ^ format.exponent_bits - 1
  local size
  if exponent == top and format.has_specials then
    if read_part(node, data, offset, 0, point) > 0 then
      return math.abs(0 / 0)
    end
    size = math.huge
  else
    local one = exponent > 0 and not format.explicit_one and 1 or 0
    local significand = one + read_part(node, data, offset, 0, format.fraction_bits) / 2 ^ point
    size = significand > 0 and significand * 2 ^ (math.max(exponent, 1) - (top - 1) / 2) or significand
    size = node.bits <= 32 and size > 0 and shorten_single(size) or size
  end
  return is_minus and -size or size
end

-- A float, or a number with a scale.
local function read_real(node, data, offset)
  local stored = (node.float and read_float or read_integer)(node, data, offset)
  local scale = node.scale
  if not scale then
    return stored
  elseif math.abs(stored * scale.multiplier) == math.huge then
    return stored * (scale.multiplier / scale.divisor)
  end
  return (stored * scale.multiplier + scale.addend) / scale.divisor
end
