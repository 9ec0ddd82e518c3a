/* Each generator's state, its seeding, its next word, and how it skips ahead. */
#pragma once

/* The fields are NVIDIA's, because programs save states and look into them. Normal numbers come in pairs, of which
 * the second waits in boxmuller_extra. */
#define __WL_SPARE_NORMALS \
    int boxmuller_flag, boxmuller_flag_double; \
    float boxmuller_extra; \
    double boxmuller_extra_double;

typedef struct curandStateXORWOW {
    unsigned d, v[5];
    __WL_SPARE_NORMALS
} curandStateXORWOW_t, curandState_t, curandState;

typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE;
    __WL_SPARE_NORMALS
} curandStatePhilox4_32_10_t;

typedef struct curandStateMRG32k3a {
    unsigned s1[3], s2[3];
    __WL_SPARE_NORMALS
} curandStateMRG32k3a_t;
#undef __WL_SPARE_NORMALS

namespace __warploom {

template <class State> __WL_BOTH void drop_spare_normals(State *state) {
    state->boxmuller_flag = state->boxmuller_flag_double = 0;
    state->boxmuller_extra = 0, state->boxmuller_extra_double = 0;
}

/* XORWOW: Marsaglia, "Xorshift RNGs". A shift register of 160 bits, plus a counter. */

constexpr unsigned xorwow_increment = 362437;

__WL_BOTH void xorwow_shift(unsigned (&v)[5]) {
    unsigned t = v[0] ^ v[0] >> 2;
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4];
    v[4] ^= v[4] << 4 ^ t ^ t << 1;
}

__WL_BOTH void xorwow_skip(unsigned long long count, bool by_subsequences, curandStateXORWOW_t *state) {
    unsigned v[5] = {state->v[0], state->v[1], state->v[2], state->v[3], state->v[4]};
    for (int place = 0; count; place++, count >>= 4) {
        if (count % 16 == 0) continue;
        const unsigned *polynomial = xorwow_jump(by_subsequences, place, count % 16);
        unsigned a = 0, b = 0, c = 0, d = 0, e = 0;
#pragma unroll 1
        for (int word = 0; word < 5; word++) {
            unsigned terms = polynomial[word];
#pragma unroll 1
            for (int bit = 0; bit < 32; bit++, terms >>= 1) {
                unsigned mask = 0 - (terms & 1);
                a ^= v[0] & mask, b ^= v[1] & mask, c ^= v[2] & mask, d ^= v[3] & mask, e ^= v[4] & mask;
                xorwow_shift(v);
            }
        }
        v[0] = a, v[1] = b, v[2] = c, v[3] = d, v[4] = e;
    }
    for (int i = 0; i < 5; i++) state->v[i] = v[i];
}

/* Philox: Salmon et al., "Parallel random numbers: as easy as 1, 2, 3". Four words for each value of a counter. */

__WL_BOTH uint4 philox(uint4 x, uint2 key) {
#pragma unroll
    for (int round = 0; round < 10; round++, key.x += 0x9e3779b9, key.y += 0xbb67ae85) {
        unsigned long long p = 0xd2511f53ull * x.x, q = 0xcd9e8d57ull * x.z;
        x = make_uint4(unsigned(q >> 32) ^ x.y ^ key.x, unsigned(q), unsigned(p >> 32) ^ x.w ^ key.y, unsigned(p));
    }
    return x;
}

__WL_BOTH void philox_advance(unsigned long long low, unsigned long long high, curandStatePhilox4_32_10_t *state) {
    uint4 counter = state->ctr;
    unsigned long long sum = low + ((unsigned long long)counter.y << 32 | counter.x);
    high += ((unsigned long long)counter.w << 32 | counter.z) + (sum < low);
    state->ctr = make_uint4(unsigned(sum), unsigned(sum >> 32), unsigned(high), unsigned(high >> 32));
    state->output = philox(state->ctr, state->key);
}

/* MRG32k3a: L'Ecuyer, "Good parameters and implementations for combined multiple recursive random number
 * generators". The difference of two recurrences of order three. */

constexpr unsigned mrg_modulus1 = 4294967087u, mrg_modulus2 = 4294944443u;

/* The modulus is just below 2^32, so the high word counts only a little. */
template <unsigned modulus> __WL_BOTH unsigned reduced(unsigned long long x) {
    for (int i = 0; i < 2; i++) x = (x >> 32) * (0u - modulus) + unsigned(x);
    return unsigned(x < modulus ? x : x - modulus);
}

template <unsigned modulus> __WL_BOTH unsigned inner_product(const unsigned *row, const unsigned *column, int step) {
    unsigned long long sum = 0;
    for (int i = 0; i < 3; i++) sum += reduced<modulus>((unsigned long long)row[i] * column[i * step]);
    return reduced<modulus>(sum);
}

template <unsigned modulus> __WL_BOTH void mrg_skip(unsigned long long count, const unsigned *unit, unsigned *s) {
    unsigned power[9], next[9];
    for (int i = 0; i < 9; i++) power[i] = unit[i];
    for (; count; count >>= 1) {
        for (int i = 0; i < 3; i++) next[i] = count & 1 ? inner_product<modulus>(power + 3 * i, s, 1) : s[i];
        for (int i = 0; i < 3; i++) s[i] = next[i];
        for (int i = 0; i < 9; i++) next[i] = inner_product<modulus>(power + i / 3 * 3, power + i % 3, 3);
        for (int i = 0; i < 9; i++) power[i] = next[i];
    }
}

__WL_BOTH void mrg_skip(unsigned long long count, int unit, curandStateMRG32k3a_t *state) {
    mrg_skip<mrg_modulus1>(count, mrg_jump(unit, 0), state->s1);
    mrg_skip<mrg_modulus2>(count, mrg_jump(unit, 1), state->s2);
}

/* From 1 to the first modulus. */
__WL_BOTH unsigned mrg_next(curandStateMRG32k3a_t *state) {
    unsigned *a = state->s1, *b = state->s2;
    unsigned p = reduced<mrg_modulus1>(1403580ull * a[1] + 810728ull * (mrg_modulus1 - a[0]));
    unsigned q = reduced<mrg_modulus2>(527612ull * b[2] + 1370589ull * (mrg_modulus2 - b[0]));
    a[0] = a[1], a[1] = a[2], a[2] = p;
    b[0] = b[1], b[1] = b[2], b[2] = q;
    return p > q ? p - q : p - q + mrg_modulus1;
}

} // namespace __warploom

__WL_BOTH unsigned curand(curandStateXORWOW_t *state) {
    __warploom::xorwow_shift(state->v);
    return state->v[4] + (state->d += __warploom::xorwow_increment);
}

__WL_BOTH void skipahead(unsigned long long count, curandStateXORWOW_t *state) {
    __warploom::xorwow_skip(count, false, state);
    state->d += __warploom::xorwow_increment * unsigned(count);
}

__WL_BOTH void skipahead_sequence(unsigned long long count, curandStateXORWOW_t *state) {
    __warploom::xorwow_skip(count, true, state);
}

__WL_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                           curandStateXORWOW_t *state) {
    unsigned low = 1099087573u * (unsigned(seed) ^ 0xaad26b49), high = 2591861531u * (unsigned(seed >> 32) ^ 0xf7dcefdd);
    state->d = 6615241 + low + high;
    state->v[0] = 123456789 + low, state->v[1] = 362436069 ^ low;
    state->v[2] = 521288629 + high, state->v[3] = 88675123 ^ high, state->v[4] = 5783321 + low;
    skipahead_sequence(subsequence, state);
    skipahead(offset, state);
    __warploom::drop_spare_normals(state);
}

__WL_BOTH unsigned curand(curandStatePhilox4_32_10_t *state) {
    uint4 words = state->output;
    unsigned index = state->STATE;
    state->STATE = (index + 1) % 4;
    if (index == 3) __warploom::philox_advance(1, 0, state);
    return index == 0 ? words.x : index == 1 ? words.y : index == 2 ? words.z : words.w;
}

__WL_BOTH uint4 curand4(curandStatePhilox4_32_10_t *state) {
    uint4 a = state->output;
    __warploom::philox_advance(1, 0, state);
    uint4 b = state->output;
    switch (state->STATE) {
    case 1: return make_uint4(a.y, a.z, a.w, b.x);
    case 2: return make_uint4(a.z, a.w, b.x, b.y);
    case 3: return make_uint4(a.w, b.x, b.y, b.z);
    default: return a;
    }
}

__WL_BOTH uint4 curand_Philox4x32_10(uint4 counter, uint2 key) { return __warploom::philox(counter, key); }

__WL_BOTH void skipahead(unsigned long long count, curandStatePhilox4_32_10_t *state) {
    unsigned index = state->STATE + unsigned(count % 4);
    state->STATE = index % 4;
    __warploom::philox_advance(count / 4 + index / 4, 0, state);
}

__WL_BOTH void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10_t *state) {
    __warploom::philox_advance(0, count, state);
}

__WL_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                           curandStatePhilox4_32_10_t *state) {
    state->ctr = make_uint4(0, 0, 0, 0);
    state->key = make_uint2(unsigned(seed), unsigned(seed >> 32));
    state->STATE = offset % 4;
    __warploom::philox_advance(offset / 4, subsequence, state);
    __warploom::drop_spare_normals(state);
}

/* Stretched to reach 2^32 - 1. */
__WL_BOTH unsigned curand(curandStateMRG32k3a_t *state) { return unsigned(__warploom::mrg_next(state) * 1.000000048662); }

__WL_BOTH void skipahead(unsigned long long count, curandStateMRG32k3a_t *state) { __warploom::mrg_skip(count, 0, state); }

__WL_BOTH void skipahead_subsequence(unsigned long long count, curandStateMRG32k3a_t *state) {
    __warploom::mrg_skip(count, 1, state);
}

__WL_BOTH void skipahead_sequence(unsigned long long count, curandStateMRG32k3a_t *state) {
    __warploom::mrg_skip(count, 2, state);
}

__WL_BOTH void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                           curandStateMRG32k3a_t *state) {
    using namespace __warploom;
    unsigned long long low = seed ? unsigned(seed) ^ 0x55555555 : 1, high = seed ? (seed >> 32) ^ 0xaaaaaaaa : 1;
    for (int i = 0; i < 3; i++) {
        state->s1[i] = reduced<mrg_modulus1>(12345 * (i == 1 ? high : low));
        state->s2[i] = reduced<mrg_modulus2>(12345 * (i == 1 ? low : high));
    }
    skipahead_subsequence(subsequence, state);
    skipahead(offset, state);
    drop_spare_normals(state);
}

/* Sobol's points, in the order of the Gray code. Scrambling shifts them by c. */
#define __WL_DEFINE(Name, Word, bits, start, ...) \
    typedef struct Name { Word i, x, c, direction_vectors[bits]; } Name##_t; \
    __WL_BOTH Word curand(Name *state) { \
        Word point = state->x, zeros = ~state->i++; \
        state->x ^= state->direction_vectors[zeros ? __builtin_ctzll(zeros) : bits - 1]; \
        return point; \
    } \
    __WL_BOTH void skipahead(Word count, Name *state) { \
        Word index = state->i += count, gray = index ^ index >> 1, point = state->c; \
        for (int bit = 0; gray; bit++, gray >>= 1) point ^= gray & 1 ? state->direction_vectors[bit] : 0; \
        state->x = point; \
    } \
    __WL_BOTH void curand_init(const Word *directions, __VA_ARGS__, Name *state) { \
        state->i = 0, state->c = start; \
        for (int bit = 0; bit < bits; bit++) state->direction_vectors[bit] = directions[bit]; \
        skipahead(offset, state); \
    }
__WL_DEFINE(curandStateSobol32, unsigned, 32, 0, unsigned offset)
__WL_DEFINE(curandStateScrambledSobol32, unsigned, 32, shift, unsigned shift, unsigned offset)
__WL_DEFINE(curandStateSobol64, unsigned long long, 64, 0, unsigned long long offset)
__WL_DEFINE(curandStateScrambledSobol64, unsigned long long, 64, shift, unsigned long long shift, unsigned long long offset)
#undef __WL_DEFINE
