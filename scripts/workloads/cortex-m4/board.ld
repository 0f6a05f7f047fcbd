/* QEMU's MPS2 board has 4 MB of RAM at address 0, into which it loads the whole program. */
MEMORY { RAM : ORIGIN = 0, LENGTH = 4M }
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) KEEP(*(.init)) KEEP(*(.fini)) *(.rodata*) } > RAM
    .ARM.exidx : { *(.ARM.exidx*) } > RAM
    .init_array : { __init_array_start = .; KEEP(*(.init_array*)) __init_array_end = .; } > RAM
    .data : ALIGN(4096) { *(.data*) } > RAM
    .bss : { __bss_start__ = .; *(.bss*) *(COMMON) . = ALIGN(8); __bss_end__ = .; } > RAM
    end = .;
    __end__ = .;
}
