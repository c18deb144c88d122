// RUN: %check -std=c++17 -verify %s && FileCheck %s --implicit-check-not=Unused < %t.xml
// RUN: %check -std=c++17 -triple x86_64-pc-windows-msvc -verify %s
// expected-no-diagnostics

namespace hal {
enum class Level : unsigned char { Low, High };
struct Device { virtual void poll(); int handle; };
struct Shared { char s; };
struct Sensor : Device, virtual Shared { Level level; static int count; };
template <typename T, int N> struct Ring { T slot[N]; using Element = T; };
template <typename T> struct Ring<T, 0> { typename T::nothing member; };
template <typename T> struct Unused { T t; enum E { A = sizeof(T) }; struct Inner { T u; }; };
template <typename T> using Alias = Ring<T, 2>;
Alias<short> ring;
template <typename T> int size() { struct Local { T t; }; return sizeof(Local); }
int n = size<long long>();
auto lambda = [x = 1](auto y) { return x + y; };
}

// CHECK: <enum id="enum hal::Level" name="hal::Level" size="1"
// CHECK: <struct id="struct hal::Device" name="hal::Device" size="8" align="4" fieldCount="1"
// CHECK-NEXT: <vptr {{.*}} offset="0" size="32"
// CHECK: <struct id="struct hal::Ring&lt;short, 2&gt;" {{.*}} size="4"
// CHECK: <struct id="struct hal::Sensor" name="hal::Sensor" size="12" align="4" fieldCount="1"
// CHECK-NEXT: <base {{.*}} ref="struct hal::Device" offset="0" size="64"
// CHECK-NEXT: <virtualBase {{.*}} ref="struct hal::Shared" offset="72"
// CHECK-NEXT: <field name="level" {{.*}} offset="64"
// CHECK: <struct id="struct hal::size&lt;long long&gt;()::Local" name="Local" size="8"
