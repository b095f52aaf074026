//@ log_of
static const char *log_of(cl_program program) {
    static PER_THREAD char *log;
    size_t size;
    for (int d = 0; program && d < DEVICES; d++) {
        if (clGetProgramBuildInfo(program, devices[d], CL_PROGRAM_BUILD_LOG, 0, NULL, &size)) continue;
        free(log);
        log = calloc(size + 1, 1);
        clGetProgramBuildInfo(program, devices[d], CL_PROGRAM_BUILD_LOG, size, log, NULL);
        for (size = strlen(log); size && strchr(" \t\r\n", log[size - 1]);) log[--size] = 0;
        if (size) return log + strspn(log, " \t\r\n");
    }
    return "";
}

//@ MATCH_LOG
#ifdef _WIN32
#define MATCH_LOG(program, expression) (puts(log_of(program)), SKIP("there is no regex.h to match the log with"))
#else
#include <regex.h>
#define MATCH_LOG(program, expression) match_log(log_of(program), expression, __LINE__)
static void match_log(const char *log, const char *expression, int line) {
    regex_t compiled;
    if (regcomp(&compiled, expression, REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
        SKIP("the C library does not take the log's pattern");
    if (regexec(&compiled, log, 0, NULL, 0)) FAIL_AT(line, "the build log does not match %s:\n%s", expression, log);
    regfree(&compiled);
}
#endif

//@ fetch_binaries
// Gets a program's binaries, in the order of the context's devices.
static PER_THREAD unsigned char *binaries[DEVICES];
static PER_THREAD size_t binary_sizes[DEVICES];
static void fetch_binaries(cl_program program) {
    cl_device_id ids[DEVICES];
    size_t sizes[DEVICES];
    unsigned char *places[DEVICES] = {0};
    CHECK(clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof ids, ids, NULL));
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL));
    for (int i = 0; i < DEVICES; i++) {
        if (!sizes[i]) SKIP("the driver gives no binary for the program");
        for (int d = 0; d < DEVICES; d++)
            if (devices[d] == ids[i]) places[i] = binaries[d] = realloc(binaries[d], binary_sizes[d] = sizes[i]);
    }
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof places, places, NULL));
}

//@ start_printing
// Gives what has been printed since the last time, and passes it on.
static char *take_printed(void) {
    static char *text;
    static long taken;
    fflush(NULL);
    long end = lseek(1, 0, SEEK_END);
    free(text);
    text = calloc(end - taken + 1, 1);
    lseek(1, taken, SEEK_SET);
    if (read(1, text, end - taken) < 0) SKIP("what was printed cannot be read");
    taken = end;
    printf("%s", text);
    return text;
}
static void pass_on_printed(void) { take_printed(); }
static void start_printing(void) {
    if (!terminal) {
        FILE *file = tmpfile();
        if (!file) SKIP("no temporary file could be made");
        fflush(NULL);
        terminal = fdopen(dup(1), "w");
        setbuf(terminal, NULL);
        dup2(fileno(file), 1);
        atexit(pass_on_printed);
    }
    take_printed();
}

//@ PRINTS
#define PRINTS(want, any_order) \
    (void)(has_lines(take_printed(), want, any_order) || (FAIL("the kernel should have printed:\n%s", want), 0))
static size_t line_length(const char *text) { return strcspn(text, "\n") + !!strchr(text, '\n'); }
static size_t count_line(const char *text, const char *line) {
    size_t count = 0;
    for (; *text; text += line_length(text))
        count += line_length(text) == line_length(line) && !memcmp(text, line, line_length(line));
    return count;
}
static int has_lines(const char *got, const char *want, int any_order) {
    if (!any_order || strlen(got) != strlen(want)) return !strcmp(got, want);
    for (const char *line = want; *line; line += line_length(line))
        if (count_line(got, line) != count_line(want, line)) return 0;
    return 1;
}
