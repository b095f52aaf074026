// Between stored pixels and what a kernel sees. The host defines READS_UINT, READS_INT or READS_FLOAT,
// so that a program never has functions that do not suit its image, and perhaps SRGB and DEPTH. The settings are:
//   CLASS         how a channel's bits become a number
//   SHIFTS        how many bits into a pixel red, green, blue and alpha lie
//   MASKS         their largest codes, or 0 for absent ones
//   WIDTH         the bits in a signed channel
//   ONE           the code that stands for 1 in an absent channel
//   LEAST_NORMAL  the bits of the least float that may not be read as zero
// A colour is codes, but for half it is a float's bits.

enum { UNSIGNED, SIGNED, UNORM, SNORM, HALF, FLOAT };

#define WORD(bits, shift) ((shift) < 32 ? (bits).x : (shift) < 64 ? (bits).y : (shift) < 96 ? (bits).z : (bits).w)
#define CODE(bits, c) (WORD(bits, SHIFTS.c) >> SHIFTS.c % 32 & MASKS.c)
#define CODES(bits) (uint4)(CODE(bits, x), CODE(bits, y), CODE(bits, z), MASKS.w != 0 ? CODE(bits, w) : ONE)

// The codes that stand for 1, if they are normalised.
#define TOP(c) (float)(MASKS.c == 0 ? ONE : CLASS == SNORM ? MASKS.c / 2 : MASKS.c)
#define LARGEST (float4)(TOP(x), TOP(y), TOP(z), TOP(w))

#ifdef DEPTH
#define READ_FLOATS(image, at) (float4)(read_imagef(image, at), 0.0f, 0.0f, 1.0f)
#define WRITE_FLOATS(image, at, c) write_imagef(image, at, (c).x)
#else
#define READ_FLOATS read_imagef
#define WRITE_FLOATS write_imagef
#endif

#ifdef READS_FLOAT
// Integer arithmetic, so that the driver's own conversion is not checked against itself.
uint4 half_to_float(uint4 h)
{
    uint4 rest = h & 0x7FFFu, normal = (rest << 13) + 0x38000000u;
    uint4 tiny = as_uint4(convert_float4(rest) * 0x1p-24f);
    return (h & 0x8000u) << 16 | select(select(normal, normal + 0x38000000u, rest >= 0x7C00u), tiny, rest < 0x400u);
}
#endif

uint4 colour(uint16 settings, uint4 bits)
{
    uint4 c = CODES(bits);
    int4 extended = as_int4(c << (32 - WIDTH)) >> (int)(32 - WIDTH);
    if (CLASS == SIGNED)
        return as_uint4(extended);
#ifdef READS_FLOAT
    if (CLASS == SNORM)
        return as_uint4(max(extended, -convert_int4(LARGEST)));
    if (CLASS == HALF)
        return half_to_float(c);
#endif
    return c;
}

#ifdef SRGB
float4 to_linear(float4 c)
{
    float3 curved = select(pow((c.xyz + 0.055f) / 1.055f, (float3)2.4f), c.xyz / 12.92f, c.xyz <= 0.04045f);
    return (float4)(curved, c.w);
}

float4 from_linear(float4 c)
{
    float3 curved = select(1.055f * pow(c.xyz, (float3)(1 / 2.4f)) - 0.055f, c.xyz * 12.92f, c.xyz < 0.0031308f);
    return (float4)(curved, c.w);
}

// A colour may be read half a code off, which could round either way. The rest is for the error of pow.
uint4 nearest_codes(uint16 settings, float4 read, uint4 want)
{
    float4 scaled = from_linear(read) * LARGEST;
    return select(as_uint4(convert_int4_sat_rte(scaled)), want, fabs(scaled - convert_float4(want)) <= (float4)(0.51f, 0.51f, 0.51f, 0.0f));
}
#endif

#ifdef READS_FLOAT
// A NaN may arrive as any NaN, and what is below least_normal as zero.
uint4 forgive(uint4 got, uint4 want, uint least_normal)
{
    uint4 wanted = want & 0x7FFFFFFFu, seen = got & 0x7FFFFFFFu;
    return select(got, want, (wanted > 0x7F800000u & seen > 0x7F800000u) | (wanted != 0 & wanted < least_normal & seen == 0));
}
#endif

// LOAD gives a pixel's four words as they are read, and SEEN makes a colour of them.
#if defined READS_UINT
#define LOAD read_imageui
#define SEEN(got, want) (got)
#define STORE write_imageui
#elif defined READS_INT
#define LOAD(image, at) as_uint4(read_imagei(image, at))
#define SEEN(got, want) (got)
#define STORE(image, at, c) write_imagei(image, at, as_int4(c))
#else
#define LOAD(image, at) as_uint4(READ_FLOATS(image, at))
#ifdef SRGB
#define SEEN(got, want) nearest_codes(settings, as_float4(got), want)
#define STORE(image, at, c) WRITE_FLOATS(image, at, to_linear(convert_float4(c) / LARGEST))
#else
#define NORMALISED (CLASS == UNORM || CLASS == SNORM)
#define SEEN(got, want) (NORMALISED ? as_uint4(convert_int4_sat_rte(as_float4(got) * LARGEST)) : forgive(got, want, LEAST_NORMAL))
#define STORE(image, at, c) WRITE_FLOATS(image, at, (NORMALISED ? convert_float4(as_int4(c)) / LARGEST : as_float4(c)))
#endif
#endif
