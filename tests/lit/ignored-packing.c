// RUN: %check -verify %s
#define PACKED __attribute__((packed))

typedef PACKED struct { char a; int b; } before; // expected-warning {{'packed' has no effect where it stands}}
typedef struct { char a; int b; } after PACKED; // expected-warning {{[ignored-packing]}}
__attribute__((aligned(8))) struct bare { char a; }; // expected-warning {{'aligned' has no effect}}
struct __attribute__((scalar_storage_order("big-endian"))) order { int a; }; // expected-warning {{only GCC's C has it}}

typedef struct PACKED { char a; int b; } right;
typedef struct { char a; int b; } PACKED also_right;
struct members { char a PACKED; int b PACKED; };
typedef PACKED struct { char a; int b; } excused; // structdb: ignore=ignored-packing
