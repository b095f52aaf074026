// Bugs in the compiler and its library, for the kernel of kernel-copy. compiler:KIND changes one piece of a program's source.
#include "layer.h"

static const struct rewrite {
    const char *kind, *right, *wrong;
} rewrites[] = {
    // vload rounds its address down to a multiple of 4.
    {"aligned-vload", "LOAD(i, from)", "LOAD(i, from - (size_t)from % 4 / sizeof *from)"},
    // An array of 3-vectors has no padding.
    {"packed-vector", "(to[j] = from[i])", "(to[j] = from[LANES == 3 ? i * 3 / 4 : i])"},
    {"packed-struct", "typedef struct {", "typedef struct __attribute__((packed)) {"},
    {"no-barrier", "barrier(CLK_LOCAL_MEM_FENCE);\n    if (own >= n)", "if (own >= n)"},
    // An async copy drops what is left once each work-item has had an equal share.
    {"async-remainder", "async_work_group_copy(to, tile, n,", "async_work_group_copy(to, tile, n - n % get_local_size(0),"},
    {"no-stride", "from + pass, taken, stride,", "from + pass, taken, 1,"},
    {"signed-min", "atomic_min(word, other)", "atomic_min((WORDS int *)word, as_int(other))"},
    {"lost-carry", "atomic_add(&to[i], now - was)", "atomic_add(&to[i], (now - was) & 0xFF)"},
};

// replaced is a copy of text with right, where it first occurs, changed to wrong. It is NULL if there is none.
static char *replaced(const char *text, const char *right, const char *wrong)
{
    const char *at = strstr(text, right);
    if (!at)
        return NULL;
    char *changed = malloc(strlen(text) + strlen(wrong) + 1);
    sprintf(changed, "%.*s%s%s", (int)(at - text), text, wrong, at + strlen(right));
    return changed;
}

static cl_program CL_API_CALL create_program(cl_context c, cl_uint count, const char **strings, const size_t *lengths, cl_int *status)
{
    char *changed = NULL;
    if (count == 1 && due("compiler", NULL)) {
        char *source = lengths && lengths[0] ? strndup(strings[0], lengths[0]) : strdup(strings[0]);
        for (size_t i = 0; i < sizeof rewrites / sizeof *rewrites; i++)
            if (is(rewrites[i].kind))
                changed = replaced(source, rewrites[i].right, rewrites[i].wrong);
        // Constant memory wraps around after 256 bytes.
        if (is("small-constant") && strstr(source, "#define FROM constant"))
            changed = replaced(source, "(source + from_offset + ", "(source + from_offset % 256 + ");
        free(source);
    }
    if (!changed)
        return next->clCreateProgramWithSource(c, count, strings, lengths, status);
    acted();
    cl_program program = next->clCreateProgramWithSource(c, 1, (const char **)&changed, NULL, status);
    free(changed);
    return program;
}
HOOK(clCreateProgramWithSource, create_program)
