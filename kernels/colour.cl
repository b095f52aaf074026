// Between stored pixels and what a kernel sees. The host defines:
//   UNSIGNED, SIGNED, UNORM, SNORM, HALF or FLOAT, and perhaps SRGB and DEPTH
//   CODES(bits)  the stored code of red, green, blue and alpha, with those of 0 and 1 for absent ones
//   WIDTH        the bits in a signed channel
//   LARGEST      the codes that stand for 1, if they are normalised
//   FLUSHED      if a half's denormals may have become zeros
// A colour is codes, but for half it is a float's bits.

#ifdef DEPTH
#define READ_FLOATS(image, at) (float4)(read_imagef(image, at), 0.0f, 0.0f, 1.0f)
#define WRITE_FLOATS(image, at, c) write_imagef(image, at, (c).x)
#else
#define READ_FLOATS read_imagef
#define WRITE_FLOATS write_imagef
#endif

#ifdef HALF
// Integer arithmetic, so that the driver's own conversion is not checked against itself.
uint4 half_to_float(uint4 h)
{
    uint4 rest = h & 0x7FFFu, normal = (rest << 13) + 0x38000000u;
    uint4 tiny = as_uint4(convert_float4(rest) * 0x1p-24f);
    return (h & 0x8000u) << 16 | select(select(normal, normal + 0x38000000u, rest >= 0x7C00u), tiny, rest < 0x400u);
}
#endif

uint4 colour(uint4 bits)
{
    uint4 c = CODES(bits);
#if defined SIGNED
    c = as_uint4(as_int4(c << (32 - WIDTH)) >> (32 - WIDTH));
#elif defined SNORM
    c = as_uint4(max(as_int4(c << (32 - WIDTH)) >> (32 - WIDTH), -convert_int4(LARGEST)));
#elif defined HALF
    c = half_to_float(c);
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
uint4 nearest_codes(float4 read, uint4 want)
{
    float4 scaled = from_linear(read) * LARGEST;
    return select(as_uint4(convert_int4_sat_rte(scaled)), want, fabs(scaled - convert_float4(want)) <= (float4)(0.51f, 0.51f, 0.51f, 0.0f));
}
#endif

#if defined HALF || defined FLOAT
// A NaN may arrive as any NaN, and what is below least_normal as zero.
uint4 forgive(uint4 got, uint4 want, uint least_normal)
{
    uint4 wanted = want & 0x7FFFFFFFu, seen = got & 0x7FFFFFFFu;
    return select(got, want, (wanted > 0x7F800000u & seen > 0x7F800000u) | (wanted != 0 & wanted < least_normal & seen == 0));
}
#endif

// LOAD gives a pixel's four words as they are read, and SEEN makes a colour of them.
#if defined UNSIGNED
#define LOAD read_imageui
#define SEEN(got, want) (got)
#define STORE write_imageui
#elif defined SIGNED
#define LOAD(image, at) as_uint4(read_imagei(image, at))
#define SEEN(got, want) (got)
#define STORE(image, at, c) write_imagei(image, at, as_int4(c))
#else
#define LOAD(image, at) as_uint4(READ_FLOATS(image, at))
#if defined HALF && defined FLUSHED
#define SEEN(got, want) forgive(got, want, 0x38800000u)
#define STORE(image, at, c) WRITE_FLOATS(image, at, as_float4(c))
#elif defined HALF || defined FLOAT
#define SEEN(got, want) forgive(got, want, 0x00800000u)
#define STORE(image, at, c) WRITE_FLOATS(image, at, as_float4(c))
#elif defined SRGB
#define SEEN(got, want) nearest_codes(as_float4(got), want)
#define STORE(image, at, c) WRITE_FLOATS(image, at, to_linear(convert_float4(c) / LARGEST))
#else
#define SEEN(got, want) as_uint4(convert_int4_sat_rte(as_float4(got) * LARGEST))
#define STORE(image, at, c) WRITE_FLOATS(image, at, convert_float4(as_int4(c)) / LARGEST)
#endif
#endif
