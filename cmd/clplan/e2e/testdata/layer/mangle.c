// The bugs that spoil data after a command has moved it.
#include "layer.h"

static void exchange(unsigned char *a, unsigned char *b, size_t n)
{
    for (size_t i = 0; i < n; i++) {
        unsigned char kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

// stale hands over what the previous command of this kind wrote.
static void stale(unsigned char *bytes, size_t size)
{
    static unsigned char *previous;
    static size_t previous_size;
    if (previous_size == size) {
        exchange(previous, bytes, size);
        return;
    }
    previous = memcpy(realloc(previous, size), bytes, size);
    previous_size = size;
}

bool mangles(void)
{
    static const char *const kinds[] = {
        "flip-bit", "last-byte", "stuck-bit", "zero-row", "exchange-rows", "upside-down", "repeat-row", "exchange-pixels",
        "exchange-channels", "reverse-bytes", "rotate-channels", "invert", "narrow", "shift", "stale", "noise",
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (is(kinds[i]))
            return true;
    return false;
}

void mangle(struct rows r)
{
    size_t size = r.width * r.count, channel = r.pixel / 4;
    unsigned char *middle = r.bytes + r.count / 2 * r.width + r.width / r.pixel / 2 * r.pixel;
    if (is("flip-bit"))
        middle[0] ^= 4;
    else if (is("last-byte"))
        r.bytes[size - 1] ^= 0x80;
    else if (is("stuck-bit"))
        for (size_t at = 0; at < size; at += r.pixel)
            r.bytes[at + channel] |= 16;
    else if (is("zero-row"))
        memset(r.bytes + r.count / 2 * r.width, 0, r.width);
    else if (is("exchange-rows") && r.count > 2)
        exchange(r.bytes + r.width, r.bytes + 2 * r.width, r.width);
    else if (is("upside-down"))
        for (size_t y = 0; y < r.count / 2; y++)
            exchange(r.bytes + y * r.width, r.bytes + (r.count - 1 - y) * r.width, r.width);
    else if (is("repeat-row"))
        for (size_t y = 1; y < r.count; y++)
            memcpy(r.bytes + y * r.width, r.bytes, r.width);
    else if (is("exchange-pixels"))
        for (size_t at = 0; at + 2 * r.pixel <= size; at += 2 * r.pixel)
            exchange(r.bytes + at, r.bytes + at + r.pixel, r.pixel);
    else if (is("exchange-channels"))
        for (size_t at = 0; at < size; at += r.pixel)
            exchange(r.bytes + at, r.bytes + at + 2 * channel, channel);
    else if (is("reverse-bytes"))
        for (size_t at = 0; at < size; at += 4)
            exchange(r.bytes + at, r.bytes + at + 3, 1), exchange(r.bytes + at + 1, r.bytes + at + 2, 1);
    else if (is("rotate-channels"))
        for (size_t at = 0; at < size; at += r.pixel)
            for (size_t c = 0; c < 3; c++)
                exchange(r.bytes + at + c * channel, r.bytes + at + (c + 1) * channel, channel);
    else if (is("invert"))
        for (size_t at = 0; at < size; at++)
            r.bytes[at] ^= 0xFF;
    else if (is("narrow"))
        for (size_t at = 0; at < size; at += 4)
            r.bytes[at + 2] = r.bytes[at + 3] = 0;
    else if (is("shift"))
        memmove(r.bytes, r.bytes + r.pixel, size - r.pixel);
    else if (is("stale"))
        stale(r.bytes, size);
    else if (is("noise"))
        for (size_t at = 0; at < size; at++)
            r.bytes[at] = (unsigned char)(rand() >> 8);
}
