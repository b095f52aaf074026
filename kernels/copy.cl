// The kernel of kernel-copy. Every way of copying leaves the same bytes as memcpy would.
//
// Defined before this file:
//   TYPE, SCALAR, LANES   the type that is moved, such as ushort3, ushort and 3
//   LOAD, STORE           with VLOAD, such as vload3 and vstore3
//   ITEM_SIZE             the bytes of one element, as the host reckons them
//   one of ASSIGN, VLOAD, STRUCT, ASYNC, STRIDED, ATOMIC and CONTENDED
//   FROM                  global or constant
//   STAGED                if the data passes through local memory
//   PADDED                if an assignment leaves out some bytes of an element
//   SHARE                 the elements for each work-item

#if defined STRUCT
typedef struct { uchar head; TYPE value; uchar tail; } item;
#define MOVE(to, j, from, i) (to[j].head = from[i].head, to[j].value = from[i].value, to[j].tail = from[i].tail)
#define IS_MOVED(at) (at == 0 || at == 2 * sizeof(TYPE) || (at >= sizeof(TYPE) && at < sizeof(TYPE) + LANES * sizeof(SCALAR)))
#elif defined VLOAD
typedef SCALAR item;
#define MOVE(to, j, from, i) STORE(LOAD(i, from), j, to)
#else
typedef TYPE item;
#define MOVE(to, j, from, i) (to[j] = from[i])
#define IS_MOVED(at) (at < LANES * sizeof(SCALAR))
#endif

kernel void copy_data(global uchar *target, FROM const uchar *source, ulong to_offset, ulong from_offset, uint count
#if defined STRIDED
    , uint stride
#endif
#if defined STAGED
    , local item *tile
#endif
    )
{
#if defined CONTENDED
    // Each item sets one byte in each of four words that lie far apart, so work-groups compete for every word.
    volatile global uint *to = (volatile global uint *)(target + to_offset);
    FROM const uint *from = (FROM const uint *)(source + from_offset);
    if (get_global_id(0) >= count)
        return;
    for (uint part = 0; part < 4; part++) {
        uint i = (get_global_id(0) + part * (count / 4)) % count;
        uint mask = 0xFFu << 8 * part, seen = atomic_or(&to[i], 0), was = seen & mask, now = from[i] & mask;
        if (part == 0)
            atomic_add(&to[i], now - was);
        else if (part == 1)
            atomic_sub(&to[i], was - now);
        else if (part == 2)
            atomic_xor(&to[i], was ^ now);
        else
            for (uint found; (found = atomic_cmpxchg(&to[i], seen, (seen & ~mask) | now)) != seen;)
                seen = found;
    }
#else
    // The work-group copies n elements, starting at first. The last groups may have none.
    uint own = get_local_id(0), room = SHARE * get_local_size(0);
    uint first = min((uint)get_group_id(0) * room, count), n = min(room, count - first);
    global item *to = (global item *)(target + to_offset + (ulong)first * ITEM_SIZE);
    FROM const item *from = (FROM const item *)(source + from_offset + (ulong)first * ITEM_SIZE);
#if defined ASYNC
    event_t event = async_work_group_copy(tile, from, n, 0);
    wait_group_events(1, &event);
    barrier(CLK_LOCAL_MEM_FENCE);
    event = async_work_group_copy(to, tile, n, 0);
    wait_group_events(1, &event);
#elif defined STRIDED
    // Each pass takes every stride-th element, and starts one further on.
    for (uint pass = 0; pass < min(stride, n); pass++) {
        uint taken = (n - pass - 1) / stride + 1;
        event_t event = async_work_group_strided_copy(tile, from + pass, taken, stride, 0);
        wait_group_events(1, &event);
        barrier(CLK_LOCAL_MEM_FENCE);
        event = async_work_group_strided_copy(to + pass, tile, taken, stride, 0);
        wait_group_events(1, &event);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#elif defined ATOMIC
#if defined STAGED
#define WORDS volatile local
    WORDS uint *words = tile;
#else
#define WORDS volatile global
    WORDS uint *words = to;
#endif
    // Each word starts with every bit wrong, and four items then put right a byte each.
    if (own < n)
        atomic_xchg(&words[own], ~from[own]);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (own < n) {
        uint a = own, b = (own + 1) % n, c = (own + 2) % n, d = (own + 3) % n;
        atomic_add(&words[a], (from[a] & 0xFFu) - (~from[a] & 0xFFu));
        atomic_sub(&words[b], (~from[b] & 0xFF00u) - (from[b] & 0xFF00u));
        atomic_and(&words[c], from[c] | ~0xFF0000u);
        atomic_or(&words[c], from[c] & 0xFF0000u);
        atomic_xor(&words[d], 0xFF000000u);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    // Each xor undoes the call before it, but only if that call stored and returned what it should.
    if (own < n) {
        WORDS uint *word = &words[own];
        uint other = rotate(from[own], 13u), was;
        was = atomic_inc(word), atomic_xor(word, was ^ (was + 1));
        was = atomic_dec(word), atomic_xor(word, was ^ (was - 1));
        was = atomic_min(word, other), atomic_xor(word, was ^ min(was, other));
        was = atomic_max(word, other), atomic_xor(word, was ^ max(was, other));
        was = atomic_min((WORDS int *)word, as_int(other)), atomic_xor(word, was ^ min(as_int(was), as_int(other)));
        was = atomic_max((WORDS int *)word, as_int(other)), atomic_xor(word, was ^ max(as_int(was), as_int(other)));
        was = atomic_cmpxchg(word, from[own], other), atomic_xor(word, was ^ other);
#if defined STAGED
        to[own] = atomic_xchg(word, 0);
#endif
    }
#else
#if defined STAGED
    // An item stores the element that another has loaded.
    if (own < n)
        MOVE(tile, own, from, own);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own >= n)
        return;
    own = n - 1 - own;
    MOVE(to, own, tile, own);
#else
    if (own >= n)
        return;
    MOVE(to, own, from, own);
#endif
#if defined PADDED
    // An assignment may leave anything in padding, so that is copied afterwards.
    for (uint at = 0; at < ITEM_SIZE; at++)
        if (!IS_MOVED(at))
            ((global uchar *)to)[own * ITEM_SIZE + at] = ((FROM const uchar *)from)[own * ITEM_SIZE + at];
#endif
#endif
#endif
}
