struct { int quiet; } system_state;
struct system_used { int count; char data[]; };
struct system_unused { int x; };
typedef __attribute__((packed)) struct { char a; int b; } system_packed;
