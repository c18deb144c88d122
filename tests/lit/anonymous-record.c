// RUN: %check -verify %s && FileCheck %s < %t.xml
// RUN: %check -verify=expected,pedantic -analyzer-config embedded.StructDB:Pedantic=true %s
// RUN: %check -verify=off -analyzer-config embedded.StructDB:Disable=anonymous-record %s
// off-no-diagnostics

struct { int a; } state; // expected-warning {{anonymous struct has no tag and no typedef}}
typedef struct { int a; } *handle; // expected-warning {{stored as 'typeof(*handle)'}}
union { int a; } table[2]; // expected-warning {{anonymous union}}
struct owner { struct { int a; } *link; }; // expected-warning {{give it a tag}}
void f(void) { static struct { int a; } local; } // expected-warning {{typeof(f()::local)}}

void pun(void) { union { float f; int i; } scratch; }
typedef struct { int a; } named;
typedef volatile struct { int a; } *port_pointer, port;
struct { int a; } excused; /* structdb: ignore=anonymous-record */
struct parent {
  union { int a; char b; }; // pedantic-warning {{only through its parent}}
  struct { int c; } inner; // pedantic-warning {{only through its parent}}
};

// CHECK-DAG: <struct id="typeof(state)" size="4"
// CHECK-DAG: <union id="typeof(table[0])"
// CHECK-DAG: <struct id="port" name="port"
// CHECK-DAG: <field type="{{.*}}" baseType="3" ref="union parent.{a}" offset="0" size="32"
// CHECK-DAG: <struct id="struct parent.inner" size="4"
