//@ DATA
#ifdef WITH_LOOSE
// What an image or a kernel may change in elements of `size` bytes, of which one starts at position `phase`:
// the bits of `padding`, and each number of `lane` bytes as far as `leeway` allows.
enum { ANY_NAN = 1, FLUSHED_DENORMAL = 2, EITHER_ZERO = 4, EITHER_MINUS_ONE = 8, REVERSED = 16 };
struct rule {
    size_t size, phase, lane, leeway;
    uint64_t padding[2];
};
#define RULES(...) \
    (const struct rule[]) { \
        __VA_ARGS__, { .size = 0 } \
    }
#endif
// Data is a list of pieces. Each is `count` more runs of `length` bytes (0 for all), `step` apart from
// `offset` on, which `make` takes from `position` in its source and then `stride` further for each.
struct data {
    void (*make)(const struct data *, uint8_t *to, size_t position, size_t size);
    size_t number, offset, length, count, step, position, stride;
#ifdef WITH_BYTES
    const void *bytes;
    size_t period;
#endif
#ifdef WITH_SPECIAL_VALUE_MASK
    uint32_t special_value_mask;
#endif
#ifdef WITH_SEQUENCE
    size_t size, lanes;
    uint64_t first, second;
    int is_float, is_random;
    double x, y;
#endif
#ifdef WITH_LOOSE
    const struct rule *rules;
#endif
};
#define DATA(...) \
    (const struct data[]) { \
        __VA_ARGS__, { .make = NULL } \
    }

//@ KEY
#define KEY(number) (uint32_t)(SEED + (number)*0x9E3779B9u)

//@ pattern
// Word w of the 4 KiB block b of a pattern is mix(w) ^ mix(key + b).
static uint32_t mix(uint32_t x) {
    x *= 0x9E3779B1u;
    x = (x ^ x >> 15) * 0x85EBCA77u;
    return x ^ x >> 16;
}
static void pattern(const struct data *d, uint8_t *to, size_t position, size_t size) {
    static PER_THREAD uint32_t mixed[1024], block[1024];
    for (uint32_t w = 0; !mixed[1023]; w++) mixed[w] = mix(w);
    for (size_t n, at; size; to += n, position += n, size -= n) {
        uint32_t k = mix(KEY(d->number) + (uint32_t)(position / 4096));
        at = position % 4096;
        n = size < 4096 - at ? size : 4096 - at;
        for (size_t w = at / 4; w <= (at + n - 1) / 4; w++) block[w] = mixed[w] ^ k;
#ifdef WITH_SPECIAL_VALUE_MASK
        // This keeps out NaNs, denormals and the lowest SNORM code.
        for (size_t w = at / 4; w <= (at + n - 1) / 4; w++)
            block[w] = (block[w] & ~d->special_value_mask) | (~block[w] >> 1 & d->special_value_mask);
#endif
        memcpy(to, (uint8_t *)block + at, n);
    }
}

//@ PATTERN
#define PATTERN(n) DATA({pattern, .number = n})

//@ repeat
static void repeat(const struct data *d, uint8_t *to, size_t position, size_t size) {
    size_t done = 0;
    for (; done < size && done < d->period; done++)
        to[done] = ((const uint8_t *)d->bytes)[(position + done) % d->period];
    for (; done < size; done *= 2) memcpy(to + done, to, done < size - done ? done : size - done);
}

//@ from_peer
// What another object was read back to hold, of which `peer` has the part from `peer_start` on.
static PER_THREAD struct place peer;
static PER_THREAD size_t peer_start;
static void from_peer(const struct data *d, uint8_t *to, size_t position, size_t size) {
    (void)d;
    for (size_t i = 0, at = position - peer_start; i < size; i++, at++) to[i] = at < peer.width ? ROW(peer, 0)[at] : 0;
}

//@ to_half
static uint64_t to_half(float f) {
    union {
        float f;
        uint32_t u;
    } v = {f}, tiny = {(f < 0 ? -f : f) + 0.5f};
    uint32_t rest = v.u & 0x7FFFFFFF, sign = v.u >> 16 & 0x8000;
    if (rest >= 0x47800000) return sign | (rest > 0x7F800000 ? 0x7E00 : 0x7C00);
    return sign | (rest < 0x38800000 ? tiny.u - 0x3F000000 : (rest - 0x38000000 + 0xFFF + (rest >> 13 & 1)) >> 13);
}

//@ sequence
// Ramps and random numbers. A vector of three is padded with a zero.
static uint64_t nth(const struct data *d, uint64_t i) {
    uint64_t x = d->number + (i + 1) * 0x9E3779B97F4A7C15u, range = d->second - d->first + 1;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9u;
    x = (x ^ x >> 27) * 0x94D049BB133111EBu;
    x ^= x >> 31;
    if (!d->is_float && !d->is_random) return d->first + i * d->second;
    uint64_t low = (uint32_t)x * (range >> 32) + ((uint32_t)x * (uint64_t)(uint32_t)range >> 32),
             middle = (x >> 32) * (uint32_t)range + (uint32_t)low;
    if (!d->is_float) return range ? d->first + (x >> 32) * (range >> 32) + (low >> 32) + (middle >> 32) : x;
    volatile double share = (double)(x >> 11) / 0x1p53, a = d->is_random ? d->x * (1 - share) : d->x,
                    b = d->y * (d->is_random ? share : (double)i);
    union {
        double f;
        uint64_t u;
    } wide = {a + b};
    union {
        float f;
        uint32_t u;
    } narrow = {(float)wide.f};
    return d->size == 8 ? wide.u : d->size == 4 ? narrow.u : to_half(narrow.f);
}
static void sequence(const struct data *d, uint8_t *to, size_t position, size_t size) {
    for (size_t end = position + size; position < end;) {
        uint64_t slot = position / d->size,
                 bits = d->lanes != 3 ? nth(d, slot)
            : slot % 4 == 3           ? 0
                                      : nth(d, slot - slot / 4);
        do *to++ = (uint8_t)(bits >> 8 * (position % d->size));
        while (++position < end && position % d->size);
    }
}

//@ forgive
// Whether the bits `got` may stand for the number `want`.
static int allows(const struct rule *r, uint64_t want, uint64_t got) {
    uint64_t sign = (uint64_t)1 << (8 * r->lane - 1);
    uint64_t infinity = r->lane == 2 ? 0x7C00 : r->lane == 4 ? 0x7F800000 : 0x7FF0000000000000;
    uint64_t wanted = want & ~sign, seen = got & ~sign;
    if (r->leeway & EITHER_MINUS_ONE && (want | 1) == (sign | 1) && (got | 1) == (sign | 1)) return 1;
    if (wanted > infinity) return r->leeway & ANY_NAN && seen > infinity;
    if (wanted == 0 && r->leeway & REVERSED && r->leeway & FLUSHED_DENORMAL) return !(seen & infinity);
    if (wanted == 0) return r->leeway & EITHER_ZERO && seen == 0;
    return r->leeway & FLUSHED_DENORMAL && !(wanted & infinity) && seen == 0;
}
// Changes `want` to `got` wherever the rule allows that.
static void forgive(
    const struct data *d, const struct rule *r, uint8_t *want, const uint8_t *got, size_t position, size_t size) {
    for (size_t i = 0; i < size; i++)
        want[i] ^= (want[i] ^ got[i]) & ((const uint8_t *)r->padding)[(position + i + r->size - r->phase) % r->size];
    for (size_t i = 0, n; r->leeway && i < size; i += n) {
        size_t within = (position + i + r->size - r->phase) % r->lane;
        n = r->lane - within < size - i ? r->lane - within : size - i;
        if (!memcmp(want + i, got + i, n)) continue;
        uint64_t number = 0;
        size_t before_start = within > position + i ? within - (position + i) : 0;
        d->make(d, (uint8_t *)&number + before_start, position + i + before_start - within, r->lane - before_start);
        // A number may be seen only in part. If any bytes can complete it, one of these can.
        uint64_t whole[3] = {number, 0, UINT64_MAX >> (64 - 8 * r->lane)};
        for (int k = 0; k < 3; k++) {
            memcpy((uint8_t *)&whole[k] + within, got + i, n);
            if (allows(r, number, whole[k])) memcpy(want + i, got + i, n);
        }
    }
}

//@ generate
// Makes `size` bytes of the data, from `offset` on.
#ifdef WITH_LOOSE
static PER_THREAD const uint8_t *forgiven; // what arrived, while it is being compared
#endif
static void generate(const struct data *d, uint8_t *to, size_t offset, size_t size) {
    for (; d->make; d++)
        for (size_t i = d->count && offset > d->offset ? (offset - d->offset) / d->step : 0; i <= d->count; i++) {
            size_t start = d->offset + i * d->step, from = start > offset ? start : offset;
            size_t end = d->length && start + d->length < offset + size ? start + d->length : offset + size;
            if (start >= offset + size) break;
            if (from < end) d->make(d, to + (from - offset), d->position + i * d->stride + (from - start), end - from);
#ifdef WITH_LOOSE
            if (from < end && forgiven)
                for (const struct rule *r = d->rules; r && r->size; r++)
                    forgive(d, r, to + (from - offset), forgiven + (from - offset),
                        d->position + i * d->stride + (from - start), end - from);
#endif
        }
}

//@ store
static void store(struct place p, const struct data *d, size_t offset) {
    EACH_ROW(p, i) generate(d, ROW(p, i), offset + i * p.width, p.width);
}

//@ poison
// Memory that is read into first holds the opposite of what should arrive.
static void poison(struct place p, const struct data *d, size_t offset) {
    store(p, d, offset);
    EACH_ROW(p, i)
        for (uint8_t *byte = ROW(p, i), *end = byte + p.width; byte < end; byte++) *byte = ~*byte;
}

//@ tolerate
// Lets numbers of `size` bytes be off by some representable floats, an amount or a fraction, and ignores the padding of
// vectors of three.
static PER_THREAD struct tolerance {
    size_t size, lanes;
    int is_float, is_signed;
    uint64_t ulp;
    double abs, rel;
} tolerance;
static double to_double(uint64_t bits) {
    union {
        uint64_t u;
        double f;
    } wide = {bits};
    union {
        uint32_t u;
        float f;
    } narrow = {(uint32_t)bits};
    if (tolerance.size == 2)
        narrow.u = (bits & 0x8000) << 16 | (bits & 0x7FFF) << 13 | ((bits & 0x7C00) == 0x7C00 ? 0x7F800000 : 0);
    return tolerance.size == 8 ? wide.f : tolerance.size == 4 ? narrow.f : narrow.f * 0x1p112;
}
static uint64_t distance(uint64_t a, uint64_t b) { return a > b ? a - b : b - a; }
static double around(double magnitude) {
    return tolerance.abs > tolerance.rel * magnitude ? tolerance.abs : tolerance.rel * magnitude;
}
static int near_integers(uint64_t want, uint64_t got, uint64_t sign) {
    uint64_t zero = tolerance.is_signed ? sign : 0;
    double allowed = around((double)distance(want ^ zero, zero));
    return allowed >= 0x1p64 || distance(want ^ zero, got ^ zero) <= (uint64_t)allowed;
}
static int near_floats(uint64_t want, uint64_t got, uint64_t sign) {
    uint64_t apart = (want ^ got) & sign ? (want & ~sign) + (got & ~sign) : distance(want, got);
    double x = to_double(want), y = to_double(got);
    if (x - x != 0 || y - y != 0) return x != x && y != y;
    return apart <= tolerance.ulp || (x > y ? x - y : y - x) <= around(x < 0 ? -x : x);
}
static void tolerate(uint8_t *want, const uint8_t *got, size_t offset, size_t size) {
    for (size_t i = 0; tolerance.size && i < size; i += tolerance.size) {
        uint64_t w = 0, g = 0, sign = (uint64_t)1 << (8 * tolerance.size - 1);
        memcpy(&w, want + i, tolerance.size);
        memcpy(&g, got + i, tolerance.size);
        int is_near = (tolerance.ulp || tolerance.abs || tolerance.rel) &&
            (tolerance.is_float ? near_floats : near_integers)(w, g, sign);
        if (is_near || (tolerance.lanes == 3 && (offset + i) / tolerance.size % 4 == 3))
            memcpy(want + i, got + i, tolerance.size);
    }
}

//@ COMPARE
#define COMPARE(place, data, offset) compare(place, data, offset, __LINE__)
static void compare(struct place p, const struct data *d, size_t offset, int line) {
    static PER_THREAD uint8_t want[1 << 16];
    EACH_ROW(p, i)
        for (size_t done = 0, n, at = 0; done < p.width; done += n, offset += n) {
            const uint8_t *got = ROW(p, i) + done;
#ifdef WITH_LOOSE
            forgiven = got;
#endif
            n = p.width - done < sizeof want ? p.width - done : sizeof want;
            generate(d, want, offset, n);
#ifdef WITH_LOOSE
            forgiven = NULL;
#endif
#ifdef WITH_TOLERANCE
            tolerate(want, got, offset, n);
#endif
            if (!memcmp(want, got, n)) continue;
            while (at < n - 1 && want[at] == got[at]) at++;
            FAIL_AT(line, "byte %zu is %d, expected %d", offset + at, got[at], want[at]);
        }
}

//@ add_to_crc
static PER_THREAD uint32_t crc;
static void add_to_crc(struct place p) {
    EACH_ROW(p, i)
        for (size_t x = 0; x < p.width; x++) {
            crc = ~crc ^ ROW(p, i)[x];
            for (int bit = 0; bit < 8; bit++) crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320u : 0);
            crc = ~crc;
        }
}

//@ CRC_IS
#define CRC_IS(want) \
    (crc == (want) ? (void)0 : FAIL("the CRC-32 is %08x, expected %08x", (unsigned)crc, (unsigned)(want)), crc = 0)

//@ CHECK_KERNEL_RESULT
// A check kernel must hand back its nonce, a count of all that it should have read, and no mismatch.
#define CHECK_KERNEL_RESULT(bytes, nonce, reads) \
    check_kernel_result((const uint32_t *)(bytes), nonce, (uint32_t)(reads), __LINE__)
static void check_kernel_result(const uint32_t *result, uint32_t nonce, uint32_t reads, int line) {
    for (int i = 0; i < COUNTERS; i++) reads -= result[COUNTS + i * COUNTER_STRIDE];
    if (result[WRONG] || result[LOWEST])
        FAIL_AT(line, "the kernel found %u wrong elements, first at index %u", (unsigned)result[WRONG],
            (unsigned)~result[LOWEST]);
    else if (result[NONCE] != nonce || reads)
        FAIL_AT(line, "the check kernel did not do all of its work");
}
