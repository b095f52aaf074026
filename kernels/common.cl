// Shared by the bundled kernels, in OpenCL C 1.2. The host defines:
//   BATCH     how many elements a work-item handles at a time
//   EXACT     if one pass of the range covers the data exactly, so that it needs no loops or bounds; the box may still be empty
//   WHOLE_BLOCKS  if a pattern's rows lie whole blocks apart, so that they share most of their arithmetic
//   STRIPS    if the check's work-items walk along rows, even with EXACT, and keep their mismatches until they end. That takes
//             registers, but a CPU's vector code may go through both sides of a branch, and so pay for each atomic with nothing wrong
// and the places in the result buffer, which steps/internal/kernels describes.
//
// It also defines settings. Each is a constant in a program that is built for speed. In one that many
// small launches share, it is a part of the argument `settings`, so #if cannot test it.
//   UNIT      the size of an element (a pixel, or a piece of a buffer): 1, 2, 4, 8 or 16 bytes
//   SOURCE    where the data comes from
//   SPECIAL_VALUE_MASK: the bits of a pattern's words that are the opposite of the bit above

enum { PATTERN, CONSTANT, UPLOADED };

uint4 mix4(uint4 x)
{
    x *= 0x9E3779B1u;
    x = (x ^ (x >> 15)) * 0x85EBCA77u;
    return x ^ (x >> 16);
}

uint mix32(uint x)
{
    x *= 0x9E3779B1u;
    x = (x ^ (x >> 15)) * 0x85EBCA77u;
    return x ^ (x >> 16);
}

#define MASK_SPECIAL_VALUES(x) (((x) & ~SPECIAL_VALUE_MASK) | (~(x) >> 1 & SPECIAL_VALUE_MASK))

// The element that lies `at` bytes past the start of a 4 KiB block of the pattern.
uint4 pattern(uint16 settings, uint block, uint at)
{
    uint k = mix32(block + (at >> 12)), w = (at >> 2) & 1023;
    if (UNIT == 16)
        return MASK_SPECIAL_VALUES(mix4(w + (uint4)(0, 1, 2, 3)) ^ k);
    if (UNIT == 8)
        return (uint4)(MASK_SPECIAL_VALUES(mix32(w) ^ k), MASK_SPECIAL_VALUES(mix32(w + 1) ^ k), 0, 0);
    return (uint4)((MASK_SPECIAL_VALUES(mix32(w) ^ k) >> (8 * (at & 3))) & (0xFFFFFFFFu >> (32 - 8 * UNIT) % 32), 0, 0, 0);
}

uint4 element_at(uint16 settings, global const uint4 *elements, size_t index)
{
    if (UNIT == 16)
        return elements[index];
    if (UNIT == 8)
        return (uint4)(((global const uint2 *)elements)[index], 0, 0);
    if (UNIT == 4)
        return (uint4)(((global const uint *)elements)[index], 0, 0, 0);
    if (UNIT == 2)
        return (uint4)((uint)((global const ushort *)elements)[index], 0, 0, 0);
    return (uint4)((uint)((global const uchar *)elements)[index], 0, 0, 0);
}

// The data for element x of row y, which is the index-th of all. For a pattern, `data` holds the first
// block, the offset in it, and a row's stride in blocks and in bytes left over. Uploaded data repeats by the mask data.x.
uint4 data_at(uint16 settings, uint4 data, global const uint4 *uploaded, uint index, uint x, uint y)
{
    const uint per_block = 4096 / UNIT;
    if (SOURCE == CONSTANT)
        return data;
    if (SOURCE == UPLOADED)
        return element_at(settings, uploaded, index & data.x);
#ifdef WHOLE_BLOCKS
    return pattern(settings, data.x + y * data.z + x / per_block, data.y + x % per_block * UNIT);
#else
    return pattern(settings, data.x + y * data.z + x / per_block, data.y + y * data.w + x % per_block * UNIT);
#endif
}

bool any_bit(uint4 bits)
{
    return (bits.x | bits.y | bits.z | bits.w) != 0;
}

// Some wrong elements, or all zeros for none.
typedef struct {
    uint count;
    // The complement of the lowest index, and that element.
    uint lowest;
    uint4 want, got;
    // The complements of the lowest coordinates, and the highest ones.
    uint3 low, high;
} mismatches;

// The wrong elements of one batch: how many, the places of the first and the last, and the first one's wrong bits.
typedef struct {
    uint count, first, last;
    uint4 difference;
} wrong_batch;

// OpenCL C 1.1, which a plan's options may ask for, has no popcount.
uint bits_in_byte(uint x)
{
    x -= x >> 1 & 0x55;
    x = (x & 0x33) + (x >> 2 & 0x33);
    return (x + (x >> 4)) & 0xF;
}

// Only the first `inside` elements of a batch count. BATCH is at most 8.
wrong_batch summarise(const uint4 *differences, uint inside)
{
    wrong_batch b = {0, 0, 0, (uint4)0};
    uint places = 0;
#pragma unroll
    for (int k = BATCH - 1; k >= 0; k--) {
        const bool wrong = any_bit(differences[k]);
        places |= wrong ? 1u << k : 0;
        b.difference = wrong ? differences[k] : b.difference;
    }
    // With no place left, first and last still name an element that may be read.
    places &= (1u << inside) - 1;
    b.count = bits_in_byte(places);
    b.first = 31 - clz((places & -places) | (places == 0));
    b.last = 31 - clz(places | 1);
    return b;
}

// Each element that is the lowest so far is logged, so the lowest of all is among the last entries.
void report(global uint *result, const mismatches *m)
{
    if (m->lowest == 0)
        return;
    atomic_add(result + WRONG, m->count);
    atomic_max(result + BOX, m->low.x);
    atomic_max(result + BOX + 1, m->low.y);
    atomic_max(result + BOX + 2, m->low.z);
    atomic_max(result + BOX + 3, m->high.x);
    atomic_max(result + BOX + 4, m->high.y);
    atomic_max(result + BOX + 5, m->high.z);
    if (atomic_max(result + LOWEST, m->lowest) < m->lowest) {
        global uint *entry = result + LOG + atomic_inc(result + LOGGED) % LOG_ENTRIES * 9;
        entry[0] = m->lowest;
        vstore4(m->want, 0, entry + 1);
        vstore4(m->got, 0, entry + 5);
    }
}

// index, low and want are those of the batch's first wrong element, and high is where its last one lies.
void note(global uint *result, mismatches *kept, wrong_batch b, uint index, uint3 low, uint3 high, uint4 want)
{
    if (b.count == 0)
        return;
#ifdef STRIPS
    kept->count += b.count;
    kept->low = max(kept->low, ~low);
    kept->high = max(kept->high, high);
    if (kept->lowest < ~index) {
        kept->lowest = ~index;
        kept->want = want;
        kept->got = want ^ b.difference;
    }
#else
    const mismatches these = {b.count, ~index, want, want ^ b.difference, ~low, high};
    report(result, &these);
#endif
}

// These two add up how many elements were checked, since no mismatch is also what
// a launch that never ran would give. Every work-item must get to both.
#define LEADS (get_local_id(0) == 0 && get_local_id(1) == 0 && get_local_id(2) == 0)

uint start_count(local uint *total)
{
    if (LEADS)
        *total = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return 0;
}

void prove(global uint *result, local uint *total, uint checked, uint nonce)
{
    atomic_add(total, checked);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (LEADS) {
        size_t group = get_group_id(0) + (get_group_id(1) + get_group_id(2) * get_num_groups(1)) * get_num_groups(0);
        atomic_add(result + COUNTS + group % COUNTERS * COUNTER_STRIDE, *total);
        if (group == 0)
            atomic_xchg(result + NONCE, nonce);
    }
}
