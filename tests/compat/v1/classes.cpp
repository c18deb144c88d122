// The source of classes.xml, which Clang 14 wrote for arm-none-eabi-gcc 12 -mcpu=cortex-m4.
#include <stdint.h>

namespace hal {
enum class Level : uint8_t { Low, High };
struct Pin {
  Level level;
  union {
    uint16_t mask;
    uint8_t number;
  };
};
template <typename T, unsigned N = 2> struct Ring { T slot[N]; };
namespace {
struct Device {
  virtual void poll() {}
  Ring<Ring<const Pin *>, 3> rings;
};
} // namespace
struct Sensor : Device, Pin {
  enum { Slow, Fast } rate;
  Ring<int32_t> samples;
};
} // namespace hal
