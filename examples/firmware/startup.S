/* Runs main, then ends the emulator through semihosting. The emulator loads .data and clears .bss. */
    .syntax unified
    .thumb
    .section .vectors, "a"
    .word stack_top
    .word reset

    .text
    .global reset
    .thumb_func
reset:
    bl main
    movs r0, #0x18      /* SYS_EXIT */
    ldr r1, =0x20026    /* the application has finished */
    bkpt 0xab
    b .
