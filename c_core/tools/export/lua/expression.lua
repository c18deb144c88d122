
-- A protocol's expressions, in 64 signed bits. Each is a list of words with the operators first:
-- "$N" is its Nth member and "#HEX" a number. What cannot be worked out is nil.

local ZERO, ONE = Int64.new(0), Int64.new(1)

local function truth(holds)
  return holds and ONE or ZERO
end

local function shift_right(value, count)
  if value < ZERO then
    return value:bnot():rshift(count):bnot()
  end
  return value:rshift(count)
end

local function shift_count(value)
  return value >= ZERO and value < Int64.new(64) and value:tonumber() or nil
end

local function can_divide(a, b)
  return b ~= ZERO and not (a == Int64.min() and b == ZERO:bnot())
end

local UNARY = {
  negate = function(a) return ZERO - a end,
  ["~"] = function(a) return a:bnot() end,
  ["!"] = function(a) return truth(a == ZERO) end,
}
for _, width in ipairs({8, 16, 32, 64}) do
  UNARY["int" .. width] = function(a) return shift_right(a:lshift(64 - width), 64 - width) end
  UNARY["uint" .. width] = function(a) return a:lshift(64 - width):rshift(64 - width) end
end

local BINARY = {
  ["||"] = function(a, b) return truth(a ~= ZERO or b ~= ZERO) end,
  ["&&"] = function(a, b) return truth(a ~= ZERO and b ~= ZERO) end,
  ["|"] = function(a, b) return a:bor(b) end,
  ["^"] = function(a, b) return a:bxor(b) end,
  ["&"] = function(a, b) return a:band(b) end,
  ["=="] = function(a, b) return truth(a == b) end,
  ["!="] = function(a, b) return truth(a ~= b) end,
  ["<="] = function(a, b) return truth(a <= b) end,
  [">="] = function(a, b) return truth(a >= b) end,
  ["<"] = function(a, b) return truth(a < b) end,
  [">"] = function(a, b) return truth(a > b) end,
  ["<<"] = function(a, b) return shift_count(b) and a:lshift(shift_count(b)) end,
  [">>"] = function(a, b) return shift_count(b) and shift_right(a, shift_count(b)) end,
  ["+"] = function(a, b) return a + b end,
  ["-"] = function(a, b) return a - b end,
  ["*"] = function(a, b) return a * b end,
  ["/"] = function(a, b) return can_divide(a, b) and a / b or nil end,
  ["%"] = function(a, b) return can_divide(a, b) and a % b or nil end,
}

local function evaluate(formula, header)
  local next_word = formula.words:gmatch("%S+")
  local function term()
    local word = next_word()
    if word:sub(1, 1) == "#" then
      return Int64.fromhex(word:sub(2))
    elseif word:sub(1, 1) == "$" then
      local member = formula.members[tonumber(word:sub(2))]
      return read_int64(member, header, member.offset)
    end
    local a = term()
    if UNARY[word] then
      return a and UNARY[word](a)
    end
    local b = term()
    if word == "?" then
      local c = term()
      return a and ({b, c})[a ~= ZERO and 1 or 2]
    elseif a and ((word == "||" and a ~= ZERO) or (word == "&&" and a == ZERO)) then
      return truth(a ~= ZERO)
    end
    return a and b and BINARY[word](a, b)
  end
  return term()
end
