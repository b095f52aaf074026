//@ answer_size
static PER_THREAD size_t answer_size;

//@ answer
static PER_THREAD unsigned long long answer;

//@ answer_text
static PER_THREAD char *answer_text;

//@ ANSWER
// The last three arguments of a query. The answer is poisoned, so that a query which writes nothing cannot pass.
#define ANSWER(size) size, (answer = 0xa5a5a5a5a5a5a5a5u >> (64 - 8 * size), answer_size = 0, &answer), &answer_size

//@ ASK_TEXT
// Asks for the size of a text, and then for the text.
static PER_THREAD cl_int measured;
static char *room_for_text(void) {
    free(answer_text);
    answer_text = calloc(answer_size + 2, 1);
    return answer_text;
}
#define ASK_TEXT(function, ...) \
    ((measured = function(__VA_ARGS__, 0, NULL, &answer_size)) \
            ? measured \
            : function(__VA_ARGS__, answer_size + 1, room_for_text(), NULL))

//@ same_names
// Compares two lists of names in any order, with semicolons between them.
static int count_name(const char *list, const char *name) {
    int count = 0;
    for (size_t length; *(list += strspn(list, ";")); list += length) {
        length = strcspn(list, ";");
        count += length == strcspn(name, ";") && !strncmp(list, name, length);
    }
    return count;
}
static int has_names(const char *list, const char *names) {
    for (const char *name = names; *(name += strspn(name, ";")); name += strcspn(name, ";"))
        if (count_name(list, name) != count_name(names, name)) return 0;
    return 1;
}
static int same_names(const char *a, const char *b) { return has_names(a, b) && has_names(b, a); }
