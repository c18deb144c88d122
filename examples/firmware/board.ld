/* Arm MPS2 with the AN386 image: a Cortex-M4. */
ENTRY(reset)
SECTIONS {
  . = 0;
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) }
  . = 0x20000000;
  .data : { *(.data*) }
  .bss : { *(.bss*) *(COMMON) }
  stack_top = 0x20010000;
  service_jumper = 0x20010000;
  uart0 = 0x40004000;
}
