// Write and check a box of an image. The host also defines IMAGE, its type, and
// DIMENSIONS, how many coordinates it takes.
//
// A work-group takes tiles BATCH times its own height, so any range covers any
// box. `zero` is 0, but the compiler cannot know, and so cannot merge passes.
//
// box is the origin and then the region in x and y. slices is the same in z,
// and then a slice's stride in the pattern, as `data` has a row's.

#if DIMENSIONS == 3
#define AT(row) (int4)(box.x + x + pass * zero, box.y + (row), slices.x + z, 0)
#elif DIMENSIONS == 2
#define AT(row) (int2)(box.x + x + pass * zero, box.y + (row))
#else
#define AT(row) (int)(box.x + x + pass * zero)
#endif

#define FIRST_ROW (uint)(get_group_id(1) * get_local_size(1) * BATCH + get_local_id(1))
#define ROW(k) (top + (k) * (uint)get_local_size(1))
#define EACH_COLUMN for (uint x = get_global_id(0); x < box.z; x += get_global_size(0))

#ifdef EXACT
#ifdef STRIPS
#define EACH_CHECKED_TILE const uint pass = 0, z = get_global_id(2), top = FIRST_ROW; EACH_COLUMN
#else
#define EACH_CHECKED_TILE EACH_TILE
#endif
#define EACH_TILE const uint pass = 0, z = get_global_id(2), top = FIRST_ROW, x = get_global_id(0); if (box.z != 0)
#define INSIDE(k) true
#define NEAREST(k) ROW(k)
#else
#define EACH_CHECKED_TILE EACH_TILE
#define EACH_TILE for (uint pass = 0; pass < passes; pass++) EACH_SLICE EACH_ROW EACH_COLUMN
#if DIMENSIONS == 3
#define EACH_SLICE for (uint z = get_global_id(2); z < slices.y; z += get_global_size(2))
#else
#define EACH_SLICE for (uint z = 0; z < 1; z++)
#endif
#define EACH_ROW for (uint top = FIRST_ROW; top < box.w; top += get_global_size(1) * BATCH)
#define INSIDE(k) (ROW(k) < box.w)
#define NEAREST(k) min(ROW(k), box.w - 1)
#endif

#if DIMENSIONS == 3
#define SLICE_DATA (data + SLICE_STRIDE * z)
#else
#define SLICE_DATA data
#endif
#define SLICE_STRIDE (SOURCE == PATTERN ? (uint4)(slices.zw, 0, 0) : (uint4)0)

#define INDEX(row) ((z * box.w + (row)) * box.z + x)
#define WANT(row) colour(settings, data_at(settings, SLICE_DATA, uploaded, INDEX(row), x, row))

#ifndef NO_WRITES
kernel void write_data(write_only IMAGE image, uint4 box, uint4 data, global const uint4 *uploaded, uint4 slices, uint passes, uint zero,
                       uint16 settings)
{
    EACH_TILE {
#pragma unroll
        for (uint k = 0; k < BATCH; k++)
            if (INSIDE(k))
                STORE(image, AT(ROW(k)), WANT(ROW(k)));
    }
}
#endif

kernel void check_data(read_only IMAGE image, uint4 box, uint4 data, global const uint4 *uploaded, uint4 slices, uint passes, uint zero,
                       uint16 settings, global uint *result, uint nonce)
{
    local uint total;
    uint checked = start_count(&total);
    mismatches kept = {0};
    EACH_CHECKED_TILE {
        // All loads come first, so that they are in flight together, and one branch serves them all.
        uint4 got[BATCH], differences[BATCH], wrong = 0;
        uint inside = 0;
#pragma unroll
        for (uint k = 0; k < BATCH; k++)
            got[k] = LOAD(image, AT(NEAREST(k)));
#pragma unroll
        for (uint k = 0; k < BATCH; k++) {
            const uint4 want = WANT(NEAREST(k));
            differences[k] = want ^ SEEN(got[k], want);
            wrong |= differences[k];
            inside += INSIDE(k);
        }
        checked += inside;
        if (any_bit(wrong)) {
            const wrong_batch b = summarise(differences, inside);
            note(result, &kept, b, INDEX(ROW(b.first)), (uint3)(x, ROW(b.first), z), (uint3)(x, ROW(b.last), z), WANT(ROW(b.first)));
        }
    }
    report(result, &kept);
    prove(result, &total, checked, nonce);
}
