
-- What a record's counts and selectors make of it.

-- The design lists each node before its children, and gives it their number.
local function gather_nodes(list)
  local used = 0
  local function take()
    used = used + 1
    local node = list[used]
    for index = 1, node.children or 0 do
      node[index] = take()
    end
    return node
  end
  return take()
end

local function read_count(array, data, offset)
  return read_integer(array.control, data, offset + array.control.offset)
end

local function count_elements(array, data, offset)
  if not array.control and not array.takes_rest then
    return array.capacity
  end
  local room = array.capacity
  if room == 0 and array[1].bits > 0 then
    room = math.max(math.floor((#data * 8 - offset) / array[1].bits), 0)
  end
  local count = array.control and read_count(array, data, offset) or room
  return count >= 0 and math.min(count, room) or room
end

-- The members to show, and whether they are all shown only because a selector picked none.
local function choose_members(record, data, offset)
  if not record.control then
    return record, false
  end
  local selector = read_unsigned64(record.control, data, offset + record.control.offset):tohex()
  local fallback
  for _, member in ipairs(record) do
    if member.cases and member.cases[selector] then
      return {member}, false
    end
    fallback = member.is_default and member or fallback
  end
  return fallback and {fallback} or record, not fallback
end

local MOST_RECORD_BYTES = 2 ^ 26

-- The bytes that a payload takes, or nil if one of its counts is impossible.
local function measure(message, data)
  local end_bits = message.least_bits
  local function visit(node, offset, is_doubtful)
    if not node.variable then
      return true
    elseif node.kind == "record" then
      local members, selects_nothing = choose_members(node, data, offset)
      for _, member in ipairs(members) do
        if not visit(member, offset + member.offset, is_doubtful or selects_nothing) then
          return false
        end
      end
      return true
    end
    local count = count_elements(node, data, offset)
    if not is_doubtful and not node.speculative then
      count = node.control and read_count(node, data, offset) or count
      end_bits = math.max(end_bits, offset + count * node[1].bits)
      if count < 0 or (node.capacity > 0 and count > node.capacity) or end_bits / 8 > MOST_RECORD_BYTES then
        return false
      end
    end
    for index = 0, node[1].variable and end_bits <= #data * 8 and count - 1 or -1 do
      if not visit(node[1], offset + index * node[1].bits, is_doubtful) then
        return false
      end
    end
    return true
  end
  return (end_bits > #data * 8 or visit(message.root, 0, false)) and math.ceil(end_bits / 8) or nil
end
