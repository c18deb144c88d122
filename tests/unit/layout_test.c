/* Each compiler's rules, with no Clang in the process. A comment gives the C whose sizes, under
 * arm-none-eabi-gcc 12 and Clang 14, are the expected values. tests/e2e runs those compilers. */
#include "frontend/layout/builtin.h"
#include "frontend/layout/doubt.h"
#include "unit.h"

static structdb_abi arm(bool gcc) {
  return (structdb_abi){.gcc = gcc,
                        .scalars = {[STRUCTDB_SCALAR_CHAR] = {8, 8},
                                    [STRUCTDB_SCALAR_SHORT] = {16, 16},
                                    [STRUCTDB_SCALAR_INT] = {32, 32}},
                        .canaries = {[STRUCTDB_GCC_STRADDLE] = STRUCTDB_CANARY_OPPOSITE},
                        .record_align_bits = 8,
                        .bitfield_type_matters = true,
                        .unnamed_bitfields_align = true,
                        .bitfield_attribute_aligns = true};
}

/* typedef short t __attribute__((aligned(16), aligned(2))); */
static void last_aligned(G_GNUC_UNUSED void **state) {
  structdb_abi gcc = arm(true);
  structdb_abi clang = arm(false);
  structdb_layout_attribute attributes[] = {{.align_bits = 128}, {.align_bits = 16}};
  assert_int_equal(structdb_layout_requested(&gcc, attributes, 2), 16);
  assert_int_equal(structdb_layout_requested(&clang, attributes, 2), 128);
  attributes[0].on_member = attributes[1].on_member = true;
  assert_int_equal(structdb_layout_requested(&gcc, attributes, 2), 128);
}

/* struct __attribute__((aligned(8))) s; struct s { char c; }; */
static void forward_attribute(G_GNUC_UNUSED void **state) {
  structdb_abi gcc = arm(true);
  structdb_abi clang = arm(false);
  structdb_layout_attribute attribute = {.align_bits = 64, .on_forward_declaration = true};
  assert_int_equal(structdb_layout_requested(&gcc, &attribute, 1), 0);
  assert_int_equal(structdb_layout_requested(&clang, &attribute, 1), 64);
}

/* enum __attribute__((aligned(8))) e { A }; */
static void aligned_enum(G_GNUC_UNUSED void **state) {
  structdb_abi gcc = arm(true);
  structdb_abi clang = arm(false);
  assert_int_equal(structdb_layout_enum(&gcc, (structdb_extent){8, 8}, 64).align_bits, 8);
  assert_int_equal(structdb_layout_enum(&clang, (structdb_extent){8, 8}, 64).align_bits, 64);
}

/* typedef volatile int port __attribute__((aligned(1))); port ports[3]; */
static void qualified_element(G_GNUC_UNUSED void **state) {
  structdb_abi gcc = arm(true);
  structdb_abi clang = arm(false);
  structdb_extent ports = structdb_layout_array(&gcc, (structdb_extent){32, 8}, 32, 3);
  assert_int_equal(ports.size_bits, 96);
  assert_int_equal(ports.align_bits, 32);
  assert_int_equal(structdb_layout_array(&clang, (structdb_extent){32, 8}, 32, 3).align_bits, 8);
}

/* #pragma pack(2)
 * struct { char a; int b : 3 __attribute__((aligned(8))); }; */
static void aligned_bitfield_pack(G_GNUC_UNUSED void **state) {
  structdb_abi gcc = arm(true);
  structdb_abi clang = arm(false);
  structdb_slot slots[] = {{.type = {8, 8}, .named = true},
                           {.type = {32, 32},
                            .named = true,
                            .is_bitfield = true,
                            .width_bits = 3,
                            .requested_align_bits = 64}};
  structdb_layout layout = {.slots = slots, .slot_count = 2, .pack_bits = 16};
  structdb_layout_place(&layout, &gcc);
  assert_int_equal(slots[1].offset_bits, 16);
  structdb_layout_place(&layout, &clang);
  assert_int_equal(slots[1].offset_bits, 8);
}

/* struct Made { Made(); int a; }; struct __attribute__((packed)) { char c; Made made; }; */
static void non_pod(G_GNUC_UNUSED void **state) {
  structdb_abi gcc = arm(true);
  structdb_slot slots[] = {{.type = {8, 8}}, {.type = {32, 32}, .is_non_pod = true}};
  structdb_layout layout = {.slots = slots, .slot_count = 2, .packed = true};
  structdb_layout_place(&layout, &gcc);
  assert_int_equal(slots[1].offset_bits, 32);
  layout.packs_all = true;
  structdb_layout_place(&layout, &gcc);
  assert_int_equal(slots[1].offset_bits, 8);
}

/* enum __attribute__((aligned(8))) e { A }; under avr-gcc 5, and under a compiler like no other. */
static void a_canary_chooses_the_rule(G_GNUC_UNUSED void **state) {
  const char *doubt = NULL;
  structdb_abi gcc = arm(true);
  gcc.doubt = &doubt;
  gcc.canaries[STRUCTDB_GCC_ALIGNED_ENUM] = STRUCTDB_CANARY_OPPOSITE;
  assert_int_equal(structdb_layout_enum(&gcc, (structdb_extent){16, 8}, 64).align_bits, 64);
  gcc.canaries[STRUCTDB_GCC_ALIGNED_ENUM] = STRUCTDB_CANARY_UNKNOWN;
  structdb_layout_enum(&gcc, (structdb_extent){16, 8}, 0);
  assert_null(doubt);
  structdb_layout_enum(&gcc, (structdb_extent){16, 8}, 64);
  assert_non_null(doubt);
}

/* The digits are __LDBL_MANT_DIG__ on Arm, x86, AArch64 and PowerPC. */
static void long_double_encodings(G_GNUC_UNUSED void **state) {
  const struct {
    unsigned digits;
    structdb_encoding encoding;
    uint64_t size_bits;
  } cases[] = {{53, STRUCTDB_ENCODING_FLOAT, 64},
               {64, STRUCTDB_ENCODING_X87, 128},
               {113, STRUCTDB_ENCODING_FLOAT, 128},
               {106, STRUCTDB_ENCODING_OPAQUE, 128}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    structdb_abi abi = {.long_double_digits = cases[i].digits};
    assert_int_equal(
        structdb_builtin_encoding(&abi, STRUCTDB_BUILTIN_LONG_DOUBLE, cases[i].size_bits),
        cases[i].encoding);
  }
}

static void doubt_spreads_by_value_only(G_GNUC_UNUSED void **state) {
  structdb_type doubted = {.uncertain = "a reason"};
  structdb_use record = {.kind = STRUCTDB_USE_STRUCT, .ref = &doubted};
  structdb_use derived = {.kind = STRUCTDB_USE_ARRAY, .inner = &record};
  structdb_type holder = {.members = &(structdb_member){.use = &derived}, .member_count = 1};
  assert_non_null(structdb_doubt_inherited(&holder));
  derived.kind = STRUCTDB_USE_POINTER;
  assert_null(structdb_doubt_inherited(&holder));
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(last_aligned),
                                     cmocka_unit_test(forward_attribute),
                                     cmocka_unit_test(aligned_enum),
                                     cmocka_unit_test(qualified_element),
                                     cmocka_unit_test(aligned_bitfield_pack),
                                     cmocka_unit_test(non_pod),
                                     cmocka_unit_test(a_canary_chooses_the_rule),
                                     cmocka_unit_test(long_double_encodings),
                                     cmocka_unit_test(doubt_spreads_by_value_only)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
