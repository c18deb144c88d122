#include "library/protocol/running_sums.h"

enum { STRIDE_BYTES = 64, STATE_BITS = 64 };

/* What each bit of a CRC's state becomes after some zeros. */
typedef struct jump {
  uint64_t of_bit[STATE_BITS];
} jump;

struct structdb_running_sums {
  const structdb_checksum_plan *plan;
  uint64_t first_mark; /* in strides from the stream's start */
  GArray *states;      /* at that mark and those after it */
  GArray *jumps;       /* over 1, 2, 4 and so on strides */
};

structdb_running_sums *structdb_running_sums_new(const structdb_checksum_plan *plan) {
  structdb_running_sums made = {plan, 0, g_array_new(FALSE, FALSE, sizeof(uint64_t)),
                                g_array_new(FALSE, FALSE, sizeof(jump))};
  return g_memdup2(&made, sizeof made);
}

void structdb_running_sums_free(structdb_running_sums *sums) {
  g_array_unref(sums->states);
  g_array_unref(sums->jumps);
  g_free(sums);
}

static uint64_t take_jump(const jump *over, uint64_t state) {
  uint64_t result = 0;
  for (; state; state &= state - 1)
    result ^= over->of_bit[__builtin_ctzll(state)];
  return result;
}

static void add_jump(structdb_running_sums *self) {
  static const uint8_t zeros[STRIDE_BYTES];
  const jump *half =
      self->jumps->len ? &g_array_index(self->jumps, jump, self->jumps->len - 1) : NULL;
  jump next;
  for (unsigned bit = 0; bit < STATE_BITS; bit++)
    next.of_bit[bit] = half ? take_jump(half, half->of_bit[bit])
                            : structdb_checksum_add(self->plan, UINT64_C(1) << bit,
                                                    (structdb_bytes){zeros, sizeof zeros});
  g_array_append_val(self->jumps, next);
}

static uint64_t pass_zeros(structdb_running_sums *self, uint64_t state, uint64_t strides) {
  for (unsigned level = 0; strides >> level; level++) {
    if (level == self->jumps->len)
      add_jump(self);
    if (strides >> level & 1)
      state = take_jump(&g_array_index(self->jumps, jump, level), state);
  }
  return state;
}

/* Some strides took the running checksum from `before` to `after`. Returns where they take `state`.
 */
static uint64_t splice(structdb_running_sums *self, uint64_t state, uint64_t before, uint64_t after,
                       uint64_t strides) {
  uint64_t modulus = structdb_checksum_modulus(self->plan->spec.kind);
  if (modulus) {
    uint64_t lead = (uint32_t)state + modulus - (uint32_t)before;
    uint64_t second =
        (after >> 32) + (state >> 32) + modulus - (before >> 32) + strides * STRIDE_BYTES * lead;
    return second % modulus << 32 | ((uint32_t)after + lead) % modulus;
  }
  switch (self->plan->spec.kind) {
  case STRUCTDB_CHECKSUM_CRC: return after ^ pass_zeros(self, state ^ before, strides);
  case STRUCTDB_CHECKSUM_XOR8: return state ^ before ^ after;
  /* In its arithmetic, multiplying by 256 swaps the bytes of each word. */
  case STRUCTDB_CHECKSUM_INTERNET: return state + ((after - before) << (state >> 63 ? 8 : 0));
  default: return state + after - before;
  }
}

/* `bytes` starts at the mark `first`. */
static void keep_marks(structdb_running_sums *self, const uint8_t *bytes, uint64_t first,
                       uint64_t last) {
  GArray *states = self->states;
  if (first - self->first_mark >= states->len) {
    g_array_append_vals(g_array_set_size(states, 0), &(uint64_t){0}, 1);
    self->first_mark = first;
  } else if (first - self->first_mark > states->len / 2) {
    g_array_remove_range(states, 0, (unsigned)(first - self->first_mark));
    self->first_mark = first;
  }
  for (uint64_t mark = self->first_mark + states->len - 1; mark < last; mark++) {
    uint64_t next = structdb_checksum_add(
        self->plan, g_array_index(states, uint64_t, states->len - 1),
        (structdb_bytes){bytes + (mark - first) * STRIDE_BYTES, STRIDE_BYTES});
    g_array_append_val(states, next);
  }
}

uint64_t structdb_running_sums_add(structdb_running_sums *sums, uint64_t state,
                                   structdb_bytes bytes, uint64_t offset_bytes) {
  if (bytes.size_bytes < STRUCTDB_RUNNING_SUMS_LEAST_BYTES)
    return structdb_checksum_add(sums->plan, state, bytes);
  uint64_t first = (offset_bytes + STRIDE_BYTES - 1) / STRIDE_BYTES;
  uint64_t last = (offset_bytes + bytes.size_bytes) / STRIDE_BYTES;
  size_t head_bytes = (size_t)(first * STRIDE_BYTES - offset_bytes);
  size_t tail_at = (size_t)(last * STRIDE_BYTES - offset_bytes);
  keep_marks(sums, bytes.data + head_bytes, first, last);
  const uint64_t *states = &g_array_index(sums->states, uint64_t, first - sums->first_mark);
  state = structdb_checksum_add(sums->plan, state, (structdb_bytes){bytes.data, head_bytes});
  state = splice(sums, state, states[0], states[last - first], last - first);
  return structdb_checksum_add(sums->plan, state,
                               (structdb_bytes){bytes.data + tail_at, bytes.size_bytes - tail_at});
}
