#include "textflag.h"

// PREFETCHW offset(DI)(R8*1), which the assembler lacks.
#define PREFETCH_TO_WRITE(offset) LONG $0x4C0D0F42; BYTE $0x07; BYTE $(offset)

// Stores 128 bytes of SI XOR Y0 at DI, and advances both.
#define STORE_STRIDE \
	PREFETCH_TO_WRITE(0)    \
	PREFETCH_TO_WRITE(64)   \
	VPXOR   (SI), Y0, Y1    \
	VPXOR   32(SI), Y0, Y2  \
	VPXOR   64(SI), Y0, Y3  \
	VPXOR   96(SI), Y0, Y4  \
	VMOVDQU Y1, (DI)        \
	VMOVDQU Y2, 32(DI)      \
	VMOVDQU Y3, 64(DI)      \
	VMOVDQU Y4, 96(DI)      \
	ADDQ    $128, SI        \
	ADDQ    $128, DI

// func xorAVX2(to, from []byte, k uint64)
TEXT ·xorAVX2(SB), NOSPLIT, $0-56
	MOVQ         to_base+0(FP), DI
	MOVQ         from_base+24(FP), SI
	MOVQ         from_len+32(FP), CX
	VPBROADCASTQ k+48(FP), Y0
	MOVQ         ·prefetchDistance(SB), R8

next:
	STORE_STRIDE
	SUBQ $128, CX
	JNZ  next
	VZEROUPPER
	RET

// func xorBothAVX2(to, from []byte, k uint64, streamTo, streamFrom []byte, streamK uint64)
TEXT ·xorBothAVX2(SB), NOSPLIT, $0-112
	MOVQ         to_base+0(FP), DI
	MOVQ         from_base+24(FP), SI
	VPBROADCASTQ k+48(FP), Y0
	MOVQ         ·prefetchDistance(SB), R8
	MOVQ         streamTo_base+56(FP), DX
	MOVQ         streamFrom_base+80(FP), BX
	MOVQ         streamFrom_len+88(FP), CX
	VPBROADCASTQ streamK+104(FP), Y5

next:
	MOVQ ·storedPerStreamed(SB), R9

store:
	STORE_STRIDE
	SUBQ     $2, R9
	JNZ      store
	VPXOR    (BX), Y5, Y1
	VPXOR    32(BX), Y5, Y2
	VMOVNTDQ Y1, (DX)
	VMOVNTDQ Y2, 32(DX)
	ADDQ     $64, BX
	ADDQ     $64, DX
	SUBQ     $64, CX
	JNZ      next
	VZEROUPPER
	RET

// func matchesAVX2(got, want []byte, k uint64) bool
TEXT ·matchesAVX2(SB), NOSPLIT, $0-57
	MOVQ         got_base+0(FP), DI
	MOVQ         want_base+24(FP), SI
	MOVQ         want_len+32(FP), CX
	VPBROADCASTQ k+48(FP), Y0
	MOVQ         ·prefetchDistance(SB), R8
	VPXOR        Y5, Y5, Y5

next:
	PREFETCHT0 (DI)(R8*1)
	PREFETCHT0 64(DI)(R8*1)
	VPXOR (SI), Y0, Y1
	VPXOR 32(SI), Y0, Y2
	VPXOR 64(SI), Y0, Y3
	VPXOR 96(SI), Y0, Y4
	VPXOR (DI), Y1, Y1
	VPXOR 32(DI), Y2, Y2
	VPXOR 64(DI), Y3, Y3
	VPXOR 96(DI), Y4, Y4
	VPOR  Y1, Y2, Y2
	VPOR  Y3, Y4, Y4
	VPOR  Y2, Y4, Y4
	VPOR  Y4, Y5, Y5
	ADDQ  $128, SI
	ADDQ  $128, DI
	SUBQ  $128, CX
	JNZ   next
	VPTEST Y5, Y5
	SETEQ  ret+56(FP)
	VZEROUPPER
	RET

// func blocksMatchAVX2(got, table []byte, constants []uint64) bool
TEXT ·blocksMatchAVX2(SB), NOSPLIT, $0-73
	MOVQ  got_base+0(FP), DI
	MOVQ  table_base+24(FP), SI
	MOVQ  constants_base+48(FP), BX
	MOVQ  constants_len+56(FP), CX
	XORQ  AX, AX
	VPXOR Y5, Y5, Y5

nextLine:
	VMOVDQU (SI)(AX*1), Y3
	VMOVDQU 32(SI)(AX*1), Y4
	LEAQ    (DI)(AX*1), DX
	XORQ    R8, R8

nextBlock:
	VPBROADCASTQ (BX)(R8*8), Y0
	VPXOR        Y3, Y0, Y1
	VPXOR        Y4, Y0, Y2
	VPXOR        (DX), Y1, Y1
	VPXOR        32(DX), Y2, Y2
	VPOR         Y1, Y2, Y2
	VPOR         Y2, Y5, Y5
	ADDQ         $4096, DX
	INCQ         R8
	CMPQ         R8, CX
	JNE          nextBlock
	ADDQ         $64, AX
	CMPQ         AX, $4096
	JNE          nextLine
	VPTEST       Y5, Y5
	SETEQ        ret+72(FP)
	VZEROUPPER
	RET

// func storeWords(to []byte, k uint64)
TEXT ·storeWords(SB), NOSPLIT, $0-32
	MOVQ to_base+0(FP), DI
	MOVQ to_len+8(FP), CX
	MOVQ k+24(FP), AX
	SHRQ $3, CX
	REP
	STOSQ
	RET

// func endStream()
TEXT ·endStream(SB), NOSPLIT, $0-0
	SFENCE
	RET

// func vendorStart() uint32
TEXT ·vendorStart(SB), NOSPLIT, $0-4
	XORL AX, AX
	CPUID
	MOVL BX, ret+0(FP)
	RET
