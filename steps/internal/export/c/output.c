#ifdef WITH_PRINTS
//@ printf
// The standard output goes to a file, in which kernels' output is checked. The program's own words go past it.
#include <unistd.h>
static int terminal = 1;
#undef printf
#define printf(...) dprintf(terminal, __VA_ARGS__)
#define puts(line) dprintf(terminal, "%s\n", line)
#endif
