#include "textflag.h"

// func streamXOR(to, from []byte, k uint64)
TEXT ·streamXOR(SB), NOSPLIT, $0-56
	MOVQ       to_base+0(FP), DI
	MOVQ       from_base+24(FP), SI
	MOVQ       from_len+32(FP), CX
	MOVQ       k+48(FP), X0
	PUNPCKLQDQ X0, X0

line:
	MOVOU  (SI), X1
	MOVOU  16(SI), X2
	MOVOU  32(SI), X3
	MOVOU  48(SI), X4
	PXOR   X0, X1
	PXOR   X0, X2
	PXOR   X0, X3
	PXOR   X0, X4
	MOVNTO X1, (DI)
	MOVNTO X2, 16(DI)
	MOVNTO X3, 32(DI)
	MOVNTO X4, 48(DI)
	ADDQ   $64, SI
	ADDQ   $64, DI
	SUBQ   $64, CX
	JNZ    line
	RET

// func endStream()
TEXT ·endStream(SB), NOSPLIT, $0-0
	SFENCE
	RET
