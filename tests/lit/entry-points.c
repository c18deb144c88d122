// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %cc1 -plugin structdb -plugin-arg-structdb output=front.xml -fpack-struct=2 %s
// RUN: FileCheck %s --check-prefix=PACKED < front.xml
// RUN: %cc1 -plugin structdb -plugin-arg-structdb help %s | grep output=FILE
// RUN: ! %cc1 -plugin structdb -plugin-arg-structdb nonsense %s 2> error && grep "no argument 'nonsense'" error
// RUN: %clang -c %s -o plain.o && test ! -e entry-points.structdb.xml

// RUN: %clang --target=arm-none-eabi --analyze -Xclang -analyzer-checker=embedded.StructDB %s
// RUN: FileCheck %s < entry-points.structdb.xml
// RUN: grep anonymous-record entry-points.plist
// RUN: %check -analyzer-output=sarif -o out.sarif %s && grep embedded.StructDB out.sarif
// RUN: %check -analyzer-output=html -o html %s && grep -r "give it a tag" html
// RUN: ! %check -analyzer-config embedded.StructDB:Output=/nonexistent/x.xml %s 2> error && grep "cannot write" error
// RUN: ! %check -analyzer-config embedded.StructDB:Disable=nonsense %s 2> error && grep "no rule is named" error
// RUN: ! %check -DBROKEN -analyzer-config embedded.StructDB:Output=broken.xml %s && test ! -e broken.xml

// RUN: %cc1 -x c-header -emit-pch -o all.pch %s
// RUN: echo "int x;" > empty.c && %check -include-pch all.pch empty.c && FileCheck %s < %t.xml
// RUN: (echo "/* A" "Bison parser, made by GNU Bison. */"; cat %s) > parser.c && rm %t.xml
// RUN: %check parser.c && FileCheck %s < %t.xml

// RUN: %clang --target=arm-none-eabi --analyze -Xclang -analyzer-checker=embedded.StructDB %s \
// RUN:   -Xclang -analyzer-config -Xclang 'embedded.StructDB:Compiler=arm-none-eabi-gcc -mcpu:cortex-m4'
// RUN: FileCheck %s --check-prefix=GCC < entry-points.structdb.xml
// RUN: ! %check -triple x86_64-linux-gnu -analyzer-config embedded.StructDB:Compiler=arm-none-eabi-gcc %s 2> error
// RUN: grep "add --target=arm-none-eabi" error

struct subject {
  char a;
#ifdef __clang_analyzer__
  long long ghost;
#endif
#ifdef BROKEN
  unknown_t broken;
#endif
  enum { ONLY } b;
};
struct { int a; } state;

// CHECK: name="subject" size="8"
// PACKED: name="subject" size="6"
// GCC: compiler="gcc"
// GCC: name="subject" size="2"
