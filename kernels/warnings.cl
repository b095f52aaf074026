// Comes before every bundled kernel.
// Clang may warn that a vector is wider than the CPU has. With -Werror in a plan, that would fail the build.
#ifdef __has_warning
#if __has_warning("-Wpsabi")
#pragma clang diagnostic ignored "-Wpsabi"
#endif
#endif
