// The __nv_atomic_ functions: relaxed operations between the fences that their order asks for.
//
// Every scope above the block is taken as the system's.
#pragma once

#include "atomics.h"
#include "synchronisation.h"

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM };

#define __WL_SCOPE int scope = __NV_THREAD_SCOPE_SYSTEM

__WL_DEVICE void __nv_atomic_thread_fence(int order, __WL_SCOPE) {
    if (order != __NV_ATOMIC_RELAXED) scope <= __NV_THREAD_SCOPE_BLOCK ? __threadfence_block() : __threadfence_system();
}

namespace __warploom::ordered {

template <int bytes> struct Word;
#define __WL_WORD(bytes, T, bits, Register, reg) \
    template <> struct Word<bytes> { \
        using Type = T; \
        __WL_DEVICE T load(const void *address) { \
            Register value; \
            asm volatile("ld.relaxed.sys.b" #bits " %0, [%1];" : "=" reg(value) : "l"(address) : "memory"); \
            return value; \
        } \
        __WL_DEVICE void store(void *address, Register value) { \
            asm volatile("st.relaxed.sys.b" #bits " [%0], %1;" ::"l"(address), reg(value) : "memory"); \
        } \
    };
__WL_WORD(1, unsigned char, 8, unsigned short, "h")
__WL_WORD(2, unsigned short, 16, unsigned short, "h")
__WL_WORD(4, unsigned, 32, unsigned, "r")
__WL_WORD(8, unsigned long long, 64, unsigned long long, "l")
#undef __WL_WORD

template <class T> using Bits = typename Word<sizeof(T)>::Type;

// The type of the same size and kind that the other atomic functions take.
template <class T> struct Plain { using Type = T; };
template <> struct Plain<long> { using Type = long long; };
template <> struct Plain<unsigned long> { using Type = unsigned long long; };

// A parameter from which no type is deduced.
template <class T> struct Same { using Type = T; };
template <class T> using Value = typename Same<T>::Type;

// Fences before the operation that it outlives if that releases, and after it if that acquires.
struct Fenced {
    int order, scope;
    __device__ Fenced(int order, int scope) : order(order), scope(scope) {
        if (order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
    }
    __device__ ~Fenced() {
        if (order != __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(order, scope);
    }
};

template <class T> __WL_DEVICE T add(T *address, T value) {
    if constexpr (T(0.5) == 0) return atomicAdd_system((Bits<T> *)address, Bits<T>(value));
    else return atomicAdd_system(address, value);
}

} // namespace __warploom::ordered

#define __WL_IN __warploom::ordered
#define __WL_FENCED __WL_IN::Fenced fenced(order, scope)

template <class T> __WL_DEVICE T __nv_atomic_load_n(const T *address, int order, __WL_SCOPE) {
    __WL_FENCED;
    return __builtin_bit_cast(T, __WL_IN::Word<sizeof(T)>::load(address));
}
template <class T> __WL_DEVICE void __nv_atomic_store_n(T *address, __WL_IN::Value<T> value, int order, __WL_SCOPE) {
    __WL_FENCED;
    __WL_IN::Word<sizeof(T)>::store(address, __builtin_bit_cast(__WL_IN::Bits<T>, value));
}
template <class T> __WL_DEVICE T __nv_atomic_exchange_n(T *address, __WL_IN::Value<T> value, int order, __WL_SCOPE) {
    __WL_FENCED;
    using Bits = __WL_IN::Bits<T>;
    return __builtin_bit_cast(T, atomicExch_system((Bits *)address, __builtin_bit_cast(Bits, value)));
}
template <class T>
__WL_DEVICE bool __nv_atomic_compare_exchange_n(T *address, T *expected, __WL_IN::Value<T> value, bool, int on_success,
                                                int on_failure, __WL_SCOPE) {
    int order = on_success == on_failure || on_failure == __NV_ATOMIC_RELAXED ? on_success : __NV_ATOMIC_SEQ_CST;
    __WL_FENCED;
    using Bits = __WL_IN::Bits<T>;
    Bits wanted = __builtin_bit_cast(Bits, *expected);
    Bits found = atomicCAS_system((Bits *)address, wanted, __builtin_bit_cast(Bits, value));
    *expected = __builtin_bit_cast(T, found);
    return found == wanted;
}

template <class T> __WL_DEVICE void __nv_atomic_load(const T *address, T *result, int order, __WL_SCOPE) {
    *result = __nv_atomic_load_n(address, order, scope);
}
template <class T> __WL_DEVICE void __nv_atomic_store(T *address, const T *value, int order, __WL_SCOPE) {
    __nv_atomic_store_n(address, *value, order, scope);
}
template <class T> __WL_DEVICE void __nv_atomic_exchange(T *address, const T *value, T *result, int order, __WL_SCOPE) {
    *result = __nv_atomic_exchange_n(address, *value, order, scope);
}
template <class T>
__WL_DEVICE bool __nv_atomic_compare_exchange(T *address, T *expected, const T *value, bool weak, int on_success,
                                              int on_failure, __WL_SCOPE) {
    return __nv_atomic_compare_exchange_n(address, expected, *value, weak, on_success, on_failure, scope);
}

#define __WL_UPDATE(name, function, sign) \
    template <class T> __WL_DEVICE T __nv_atomic_fetch_##name(T *address, __WL_IN::Value<T> value, int order, __WL_SCOPE) { \
        __WL_FENCED; \
        using Plain = typename __WL_IN::Plain<T>::Type; \
        return function((Plain *)address, Plain(sign value)); \
    } \
    template <class T> __WL_DEVICE void __nv_atomic_##name(T *address, __WL_IN::Value<T> value, int order, __WL_SCOPE) { \
        __nv_atomic_fetch_##name(address, value, order, scope); \
    }
__WL_UPDATE(add, __WL_IN::add, +)
__WL_UPDATE(sub, __WL_IN::add, -)
__WL_UPDATE(and, atomicAnd_system, +)
__WL_UPDATE(or, atomicOr_system, +)
__WL_UPDATE(xor, atomicXor_system, +)
__WL_UPDATE(min, atomicMin_system, +)
__WL_UPDATE(max, atomicMax_system, +)
#undef __WL_UPDATE
#undef __WL_FENCED
#undef __WL_IN
#undef __WL_SCOPE
