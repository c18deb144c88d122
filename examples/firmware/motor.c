/* A made-up motor: it spins up in reverse, and then overheats and stalls. */
#include "telemetry.h"

static void measure_phase(struct phase *phase, int index, int tick) {
  phase->amps = 1.5F * (float)tick - 0.25F * (float)index;
  phase->celsius = (int16_t)(40 * tick + index);
  phase->duty = (uint16_t)(300 * tick);
}

void motor_tick(struct motor_status *status) {
  status->uptime_ms += 10;
  int tick = (int)status->uptime_ms / 10;
  status->rpm = (int16_t)(-1200 * tick);
  status->faults = tick > 1 ? FAULT_OVERHEAT | FAULT_STALL : 0;
  status->mode = status->faults ? MODE_BRAKE : MODE_RUN;
  status->trim = -7;
  status->enabled = !status->faults;
  for (int i = 0; i < 3; i++)
    measure_phase(&status->phase[i], i, tick);
}
