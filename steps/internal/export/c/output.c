#ifdef WITH_PRINTS
//@ printf
// The standard output goes to a file, in which kernels' output is checked. The program's own words go past it.
#include <unistd.h>
static FILE *terminal;
#undef printf
#define printf(...) fprintf(terminal ? terminal : stdout, __VA_ARGS__)
#define puts(line) printf("%s\n", line)
#endif
