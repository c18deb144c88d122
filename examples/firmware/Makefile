# An ordinary firmware Makefile. It knows nothing of StructDB.
CROSS_COMPILE ?= arm-none-eabi-
CC = $(CROSS_COMPILE)gcc
CFLAGS = -mcpu=cortex-m4 -mthumb -Os -g -Wall -Wextra -Werror -fno-strict-aliasing
OBJECTS = main.o motor.o telemetry.o startup.o

firmware.elf: $(OBJECTS) board.ld
	$(CC) $(CFLAGS) -nostartfiles -T board.ld $(OBJECTS) -o $@

$(OBJECTS): telemetry.h
startup.o: startup.S
	$(CC) $(CFLAGS) -c $< -o $@

# What the board's UART sends.
telemetry.bin: firmware.elf
	qemu-system-arm -M mps2-an386 -nic none -semihosting -display none -monitor none \
	    -serial file:$@ -kernel $<

clean:
	rm -f $(OBJECTS) firmware.elf telemetry.bin
.PHONY: clean
