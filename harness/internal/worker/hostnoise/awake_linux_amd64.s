#include "textflag.h"

#define SYS_sched_yield 24
#define PAUSES 64

// spin is a C function that returns once the word at its argument is not 0.
//
// Pausing leaves the core to its other hardware thread. Yielding matters even at the idle priority:
// Linux gives such a thread a whole time slice now and then, which would land in a sample.
TEXT spin<>(SB), NOSPLIT|NOFRAME, $0-0
again:
	MOVL $PAUSES, DX

rest:
	PAUSE
	DECL DX
	JNZ  rest
	MOVL $SYS_sched_yield, AX
	SYSCALL
	CMPL (DI), $0
	JEQ  again
	RET

GLOBL ·spinAddress(SB), RODATA, $8
DATA ·spinAddress(SB)/8, $spin<>(SB)
