// RUN: %check -analyzer-config embedded.StructDB:Disable=implicit-padding:compiler-dependent-width -verify %s && FileCheck %s < %t.xml
#define ID (0x21u)
struct header { char length; };

/** A good one. structdb: id=ID */
struct good {
  struct header header;
  char kind; ///< The kind. structdb: enum=later_t
  union { /* structdb: select=kind */
    int a; // structdb: case=FIRST, 7
    struct {
      char text[4]; // structdb: count=kind.
    } b; // structdb: case=default
  };
  // Above the member.
  // structdb: count=header.length
  short samples[];
};
typedef enum { FIRST = -3 } later_t;

// CHECK: <struct id="struct good" {{.*}} messageId="33" {{.*}} description="A good one.">
// CHECK: <field name="kind" {{.*}} enum="later_t" {{.*}} description="The kind."
// CHECK: selectedBy="kind"
// CHECK: countedBy="header.length" {{.*}} description="Above the member."
// CHECK: case="-3,7"
// CHECK: case="default"

// expected-warning@+11 {{id=NOWHERE is not a number}}
// expected-warning@+12 {{enum=nothing names no enum}}
// expected-warning@+12 {{'cuont' is not a hint}}
// expected-warning@+12 {{count=missing on 'c' names no member}}
// expected-warning@+13 {{names a member that is not an integer}}
// expected-warning@+13 {{needs an array}}
// expected-warning@+13 {{needs a member of a union}}
// expected-warning@+13 {{has no case= in its union}}
// expected-warning@+13 {{id= belongs on a struct or union}}
// expected-warning@+13 {{ignore=nonsense names no rule}}

/* structdb: id=NOWHERE */
struct bad {
  int a; /* structdb: enum=nothing */
  float b; /* structdb: cuont=a */
  /* structdb: count=missing */
  char c[2];
  char d[2]; /* structdb: count=b */
  int e; /* structdb: count=a */
  int f; /* structdb: case=1 */
  union { int x; } g; /* structdb: select=a */
  int h; /* structdb: id=4 */
  int i; /* structdb: ignore=nonsense */
};
