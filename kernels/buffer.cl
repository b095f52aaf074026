// Write and check part of a buffer, as image.cl does for images. box.xy are the
// low and high words of the first element's index, and box.z is the count. UNIT is always a constant here.

#if UNIT == 16
typedef uint4 element;
#define WIDEN(e) (e)
#define NARROW(bits) (bits)
#elif UNIT == 8
typedef uint2 element;
#define WIDEN(e) (uint4)((e), 0, 0)
#define NARROW(bits) (bits).xy
#else
#if UNIT == 4
typedef uint element;
#elif UNIT == 2
typedef ushort element;
#else
typedef uchar element;
#endif
#define WIDEN(e) (uint4)((uint)(e), 0, 0, 0)
#define NARROW(bits) (element)(bits).x
#endif

#define START (((size_t)box.y << 16 << 16) + box.x)
#define FIRST_ELEMENT (get_group_id(0) * get_local_size(0) * BATCH + get_local_id(0))
#define ELEMENT(k) (first + (k) * get_local_size(0))
#define WANT(element) data_at(settings, data, uploaded, element, element, 0)

#ifdef EXACT
#define EACH_TILE const size_t first = FIRST_ELEMENT; if (box.z != 0)
#define INSIDE(k) true
#define NEAREST(k) ELEMENT(k)
#else
#define EACH_TILE for (uint pass = 0; pass < passes; pass++, buffer += zero) EACH_BATCH
#define EACH_BATCH for (size_t first = FIRST_ELEMENT; first < box.z; first += get_global_size(0) * BATCH)
#define INSIDE(k) (ELEMENT(k) < box.z)
#define NEAREST(k) min(ELEMENT(k), (size_t)box.z - 1)
#endif

// The host defines LEEWAY if numbers of LANE bytes may have changed, in the ways that steps/internal/pixel describes.
#ifdef LEEWAY
enum { ANY_NAN = 1, FLUSHED_DENORMAL = 2, EITHER_ZERO = 4, EITHER_MINUS_ONE = 8 };
#if LANE == 8
typedef ulong number;
#else
typedef uint number;
#endif

bool allows(number want, number got)
{
    const number sign = (number)1 << (8 * LANE - 1);
    const number infinity = LANE == 2 ? 0x7C00 : LANE == 4 ? 0x7F800000 : (number)0x7FF << 20 << 16 << 16;
    const number wanted = want & ~sign;
    const number seen = got & ~sign;
    if ((LEEWAY & EITHER_MINUS_ONE) != 0 && (want | 1) == (sign | 1) && (got | 1) == (sign | 1))
        return true;
    if (wanted > infinity)
        return (LEEWAY & ANY_NAN) != 0 && seen > infinity;
    if (wanted == 0)
        return (LEEWAY & EITHER_ZERO) != 0 && seen == 0;
    return (LEEWAY & FLUSHED_DENORMAL) != 0 && (wanted & infinity) == 0 && seen == 0;
}

// These give got, but with the wanted number wherever got's may stand for it.
number forgive_word(number got, number want)
{
    const number mask = ~(number)0 >> (8 * (sizeof(number) - LANE));
    for (uint shift = 0; shift < 8 * sizeof(number); shift += 8 * LANE)
        if (allows(want >> shift & mask, got >> shift & mask))
            got ^= (got ^ want) & mask << shift;
    return got;
}

uint4 forgive(uint4 got, uint4 want)
{
#if LANE == 8
    return as_uint4((ulong2)(forgive_word(as_ulong(got.xy), as_ulong(want.xy)), forgive_word(as_ulong(got.zw), as_ulong(want.zw))));
#else
    return (uint4)(forgive_word(got.x, want.x), forgive_word(got.y, want.y), forgive_word(got.z, want.z), forgive_word(got.w, want.w));
#endif
}
#define SEEN forgive
#else
#define SEEN(got, want) (got)
#endif

kernel void write_data(global element *buffer, uint4 box, uint4 data, global const uint4 *uploaded, uint4 slices, uint passes, uint zero,
                       uint16 settings)
{
    buffer += START;
    EACH_TILE {
#pragma unroll
        for (uint k = 0; k < BATCH; k++)
            if (INSIDE(k))
                buffer[ELEMENT(k)] = NARROW(WANT(ELEMENT(k)));
    }
}

kernel void check_data(global const element *buffer, uint4 box, uint4 data, global const uint4 *uploaded, uint4 slices, uint passes, uint zero,
                       uint16 settings, global uint *result, uint nonce)
{
    local uint total;
    uint checked = start_count(&total);
    mismatches kept = {0};
    buffer += START;
    EACH_TILE {
        uint4 got[BATCH], wrong = 0;
        uint inside = 0;
#pragma unroll
        for (uint k = 0; k < BATCH; k++)
            got[k] = WIDEN(buffer[NEAREST(k)]);
#pragma unroll
        for (uint k = 0; k < BATCH; k++)
            wrong |= WANT(NEAREST(k)) ^ got[k], inside += INSIDE(k);
        checked += inside;
        if (any_bit(wrong)) {
            // With `zero` these are worked out anew, and the loop above need not keep them.
            uint4 differences[BATCH];
#pragma unroll
            for (uint k = 0; k < BATCH; k++)
                differences[k] = WANT(NEAREST(k) + zero) ^ SEEN(got[k], WANT(NEAREST(k) + zero));
            const wrong_batch b = summarise(differences, inside);
            const uint low = ELEMENT(b.first), high = ELEMENT(b.last);
            note(result, &kept, b, low, (uint3)(low, 0, 0), (uint3)(high, 0, 0), WANT(low));
        }
    }
    report(result, &kept);
    prove(result, &total, checked, nonce);
}
