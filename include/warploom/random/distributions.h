/* Uniform, normal, log-normal and Poisson numbers, from as many words as NVIDIA's take. */
#pragma once

namespace __warploom {

constexpr double per_word = 1 / 4294967296.0, per_mantissa = 1 / 9007199254740992.0;

/* Above zero, and at most one. */
__WL_BOTH float unit_float(unsigned word) { return (word + 0.5f) * float(per_word); }
__WL_BOTH float unit_float(unsigned long long word) { return unit_float(unsigned(word >> 32)); }
__WL_BOTH double unit_double(unsigned word) { return (word + 1.0) * per_word; }
__WL_BOTH double unit_double(unsigned long long word) { return ((word >> 11) + 0.5) * per_mantissa; }
__WL_BOTH double unit_double(unsigned low, unsigned high) {
    return ((low ^ (unsigned long long)high << 21) + 0.5) * per_mantissa;
}
__WL_BOTH double unit_double(curandStateMRG32k3a_t *state) { return mrg_next(state) * 2.3283065498378288e-10; }

/* Box and Muller's pair of normal numbers, from a uniform number and an angle. */
__WL_BOTH float2 normal_pair(float uniform, float angle) {
    float radius = sqrtf(-2 * logf(uniform));
#ifdef __CUDA_ARCH__
    return make_float2(__sinf(angle) * radius, __cosf(angle) * radius);
#else
    return make_float2(sinf(angle) * radius, cosf(angle) * radius);
#endif
}

__WL_BOTH float2 normal_pair(unsigned a, unsigned b) { return normal_pair(unit_float(a), b * 1.46291807e-9f + 7.31459035e-10f); }

__WL_BOTH double2 normal_pair(double uniform, double turns) {
    double radius = ::sqrt(-2 * ::log(uniform)), angle = 6.283185307179586 * turns;
    return make_double2(::sin(angle) * radius, ::cos(angle) * radius);
}

__WL_BOTH double2 normal_pair(uint4 words) { return normal_pair(unit_double(words.x, words.y), unit_double(words.z, words.w)); }

/* The second of the last pair if that is spare and of this kind, or else the first of a new one. */
template <class Real, class Draw> __WL_BOTH Real one_of_pair(int &spare_kind, Real &spare, int kind, Draw draw) {
    if (spare_kind == kind) return spare_kind = 0, spare;
    auto pair = draw();
    spare_kind = kind, spare = pair.y;
    return pair.x;
}

} // namespace __warploom

template <class State> __WL_BOTH auto curand_uniform(State *state) -> decltype(curand(state), 0.f) {
    return __warploom::unit_float(curand(state));
}
__WL_BOTH float curand_uniform(curandStateMRG32k3a_t *state) { return float(__warploom::unit_double(state)); }

template <class State> __WL_BOTH auto curand_uniform_double(State *state) -> decltype(curand(state), 0.) {
    return __warploom::unit_double(curand(state));
}
__WL_BOTH double curand_uniform_double(curandStateMRG32k3a_t *state) { return __warploom::unit_double(state); }
__WL_BOTH double curand_uniform_double(curandStateXORWOW_t *state) {
    unsigned low = curand(state);
    return __warploom::unit_double(low, curand(state));
}

__WL_BOTH float2 curand_normal2(curandStateXORWOW_t *state) {
    unsigned first = curand(state);
    return __warploom::normal_pair(first, curand(state));
}
__WL_BOTH float2 curand_normal2(curandStatePhilox4_32_10_t *state) {
    unsigned first = curand(state);
    return __warploom::normal_pair(first, curand(state));
}
__WL_BOTH float2 curand_normal2(curandStateMRG32k3a_t *state) {
    float first = curand_uniform(state);
    return __warploom::normal_pair(first, curand_uniform(state) * 6.2831855f);
}

__WL_BOTH double2 curand_normal2_double(curandStateXORWOW_t *state) {
    return __warploom::normal_pair(uint4{curand(state), curand(state), curand(state), curand(state)});
}
__WL_BOTH double2 curand_normal2_double(curandStatePhilox4_32_10_t *state) { return __warploom::normal_pair(curand4(state)); }
__WL_BOTH double2 curand_normal2_double(curandStateMRG32k3a_t *state) {
    double first = curand_uniform_double(state);
    return __warploom::normal_pair(first, curand_uniform_double(state));
}

#define __WL_DEFINE(State, Real, suffix, exponential) \
    __WL_BOTH Real curand_normal##suffix(State *state) { \
        return __warploom::one_of_pair(state->boxmuller_flag##suffix, state->boxmuller_extra##suffix, 1, \
                                       [=] { return curand_normal2##suffix(state); }); \
    } \
    __WL_BOTH Real##2 curand_log_normal2##suffix(State *state, Real mean, Real deviation) { \
        Real##2 pair = curand_normal2##suffix(state); \
        return make_##Real##2(exponential(mean + deviation * pair.x), exponential(mean + deviation * pair.y)); \
    } \
    __WL_BOTH Real curand_log_normal##suffix(State *state, Real mean, Real deviation) { \
        return __warploom::one_of_pair(state->boxmuller_flag##suffix, state->boxmuller_extra##suffix, 2, \
                                       [=] { return curand_log_normal2##suffix(state, mean, deviation); }); \
    }
__WL_DEFINE(curandStateXORWOW_t, float, , expf)
__WL_DEFINE(curandStateXORWOW_t, double, _double, exp)
__WL_DEFINE(curandStatePhilox4_32_10_t, float, , expf)
__WL_DEFINE(curandStatePhilox4_32_10_t, double, _double, exp)
__WL_DEFINE(curandStateMRG32k3a_t, float, , expf)
__WL_DEFINE(curandStateMRG32k3a_t, double, _double, exp)
#undef __WL_DEFINE

/* Philox makes four words at a time. */
__WL_BOTH float4 curand_uniform4(curandStatePhilox4_32_10_t *state) {
    using __warploom::unit_float;
    uint4 words = curand4(state);
    return make_float4(unit_float(words.x), unit_float(words.y), unit_float(words.z), unit_float(words.w));
}
__WL_BOTH double2 curand_uniform2_double(curandStatePhilox4_32_10_t *state) {
    uint4 words = curand4(state);
    return make_double2(__warploom::unit_double(words.x, words.y), __warploom::unit_double(words.z, words.w));
}
__WL_BOTH float4 curand_normal4(curandStatePhilox4_32_10_t *state) {
    uint4 words = curand4(state);
    float2 a = __warploom::normal_pair(words.x, words.y), b = __warploom::normal_pair(words.z, words.w);
    return make_float4(a.x, a.y, b.x, b.y);
}
__WL_BOTH float4 curand_log_normal4(curandStatePhilox4_32_10_t *state, float mean, float deviation) {
    float4 n = curand_normal4(state);
    return make_float4(expf(mean + deviation * n.x), expf(mean + deviation * n.y), expf(mean + deviation * n.z),
                       expf(mean + deviation * n.w));
}
__WL_BOTH double4 curand_uniform4_double(curandStatePhilox4_32_10_t *state) {
    double2 a = curand_uniform2_double(state), b = curand_uniform2_double(state);
    return make_double4(a.x, a.y, b.x, b.y);
}
__WL_BOTH double4 curand_normal4_double(curandStatePhilox4_32_10_t *state) {
    double2 a = curand_normal2_double(state), b = curand_normal2_double(state);
    return make_double4(a.x, a.y, b.x, b.y);
}
__WL_BOTH double4 curand_log_normal4_double(curandStatePhilox4_32_10_t *state, double mean, double deviation) {
    double2 a = curand_log_normal2_double(state, mean, deviation), b = curand_log_normal2_double(state, mean, deviation);
    return make_double4(a.x, a.y, b.x, b.y);
}

/* The rest needs the inverse of the normal distribution, which only our mathematics library has. */
#ifdef __WL_CUDA
namespace __warploom {

/* The normal number at the middle of a word's share of probability. Each tail is as precise as the other. */
template <class Real, class Word> __WL_BOTH Real normal_quantile(Word word) {
    bool is_upper = word > Word(-1) / 2;
    Word nearer = is_upper ? ~word : word;
    Real tail = sizeof(Real) == 4 ? unit_float(nearer) : sizeof(Word) == 4 ? (nearer + 0.5) * per_word : unit_double(nearer);
    return is_upper ? -normcdfinv(tail) : normcdfinv(tail);
}

__WL_DEVICE unsigned poisson_from_normal(double normal, double lambda) { return unsigned(::sqrt(lambda) * normal + lambda + 0.5); }

/* Walks from the mode outwards, a step to each side in turn, until the probabilities add up to `uniform`. */
__WL_DEVICE unsigned poisson_by_search(double uniform, double lambda) {
    double low = ::floor(lambda), high = low, below = ::exp(low * ::log(lambda) - lambda - ::lgamma(low + 1)), above = below;
    for (uniform -= below; uniform > 0 && above > 1e-300;) {
        above *= lambda / ++high;
        if ((uniform -= above) <= 0) return unsigned(high);
        if (low > 0) below *= low-- / lambda, uniform -= below;
    }
    return unsigned(low);
}

} // namespace __warploom

/* Quasirandom numbers keep their evenness only if each comes from one word. */
#define __WL_DEFINE(State) \
    __WL_BOTH float curand_normal(State *state) { return __warploom::normal_quantile<float>(curand(state)); } \
    __WL_BOTH double curand_normal_double(State *state) { return __warploom::normal_quantile<double>(curand(state)); } \
    __WL_BOTH float curand_log_normal(State *state, float mean, float deviation) { \
        return expf(mean + deviation * curand_normal(state)); \
    } \
    __WL_BOTH double curand_log_normal_double(State *state, double mean, double deviation) { \
        return exp(mean + deviation * curand_normal_double(state)); \
    } \
    __WL_DEVICE unsigned curand_poisson(State *state, double lambda) { \
        if (lambda > 4000) return __warploom::poisson_from_normal(curand_normal_double(state), lambda); \
        return __warploom::poisson_by_search(curand_uniform_double(state), lambda); \
    }
__WL_DEFINE(curandStateSobol32_t)
__WL_DEFINE(curandStateScrambledSobol32_t)
__WL_DEFINE(curandStateSobol64_t)
__WL_DEFINE(curandStateScrambledSobol64_t)
#undef __WL_DEFINE

/* A small mean takes Knuth's method: the number of uniform factors that keep e^lambda above one. */
template <class State> __WL_DEVICE unsigned curand_poisson(State *state, double lambda) {
    if (lambda > 4000) return __warploom::poisson_from_normal(curand_normal_double(state), lambda);
    if (lambda >= 64) return __warploom::poisson_by_search(curand_uniform_double(state), lambda);
    unsigned count = 0;
    for (float product = expf(float(lambda)); (product *= curand_uniform(state)) > 1;) count++;
    return count;
}

__WL_DEVICE uint4 curand_poisson4(curandStatePhilox4_32_10_t *state, double lambda) {
    return uint4{curand_poisson(state, lambda), curand_poisson(state, lambda), curand_poisson(state, lambda),
                 curand_poisson(state, lambda)};
}
#endif
