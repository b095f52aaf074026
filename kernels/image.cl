// Write and check a box of a 2D image. The host also defines CHANNEL_BITS,
// UNSIGNED, SIGNED or NORMALIZED, and RGBA(c), which arranges stored channels
// as a kernel sees them.
//
// A work-group takes tiles BATCH times its own height, so any range covers any
// box. `zero` is 0, but the compiler cannot know, and so cannot merge passes.

#define LARGEST (0xFFFFFFFFu >> (32 - CHANNEL_BITS))
#ifdef NORMALIZED
#define ONE LARGEST
#else
#define ONE 1u
#endif

uint4 colour(uint4 bits)
{
#if CHANNEL_BITS == 32
    uint4 c = bits;
#elif CHANNEL_BITS == 16
    uint4 c = (uint4)(bits.x, bits.x >> 16, bits.y, bits.y >> 16) & LARGEST;
#else
    uint4 c = (uint4)(bits.x, bits.x >> 8, bits.x >> 16, bits.x >> 24) & LARGEST;
#endif
#ifdef SIGNED
    c = as_uint4(as_int4(c << (32 - CHANNEL_BITS)) >> (32 - CHANNEL_BITS));
#endif
    return RGBA(c);
}

#if defined NORMALIZED
#define LOAD(image, at) convert_uint4_sat_rte(read_imagef(image, at) * (float)LARGEST)
#define STORE(image, at, c) write_imagef(image, at, convert_float4(c) / (float)LARGEST)
#elif defined SIGNED
#define LOAD(image, at) as_uint4(read_imagei(image, at))
#define STORE(image, at, c) write_imagei(image, at, as_int4(c))
#else
#define LOAD(image, at) read_imageui(image, at)
#define STORE(image, at, c) write_imageui(image, at, c)
#endif

#define FIRST_ROW (uint)(get_group_id(1) * get_local_size(1) * BATCH + get_local_id(1))
#define ROW(k) (top + (k) * (uint)get_local_size(1))

// box is the origin, then the region.
kernel void write_data(write_only image2d_t image, uint4 box, uint4 data, global const element *uploaded,
                       uint passes, uint zero)
{
    for (uint pass = 0; pass < passes; pass++)
        for (uint top = FIRST_ROW; top < box.w; top += get_global_size(1) * BATCH)
            for (uint x = get_global_id(0); x < box.z; x += get_global_size(0)) {
#pragma unroll
                for (uint k = 0; k < BATCH; k++)
                    if (ROW(k) < box.w)
                        STORE(image, (int2)(box.x + x + pass * zero, box.y + ROW(k)),
                              colour(data_at(data, uploaded, box.z, x, ROW(k))));
            }
}

kernel void check_data(read_only image2d_t image, uint4 box, uint4 data, global const element *uploaded,
                       uint passes, uint zero, global uint *result, uint nonce)
{
    local uint total;
    uint checked = 0;
    for (uint pass = 0; pass < passes; pass++)
        for (uint top = FIRST_ROW; top < box.w; top += get_global_size(1) * BATCH)
            for (uint x = get_global_id(0); x < box.z; x += get_global_size(0)) {
                // All loads come first, so that they are in flight together.
                uint4 got[BATCH];
#pragma unroll
                for (uint k = 0; k < BATCH; k++)
                    got[k] = LOAD(image, (int2)(box.x + x + pass * zero, box.y + min(ROW(k), box.w - 1)));
#pragma unroll
                for (uint k = 0; k < BATCH; k++)
                    if (ROW(k) < box.w) {
                        uint4 want = colour(data_at(data, uploaded, box.z, x, ROW(k)));
                        if (differ(want, got[k]))
                            report(result, box.z, x, ROW(k), want, got[k]);
                        checked++;
                    }
            }
    prove(result, &total, checked, nonce);
}
