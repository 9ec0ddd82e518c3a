// Loads and stores with cache hints, and conversions between state spaces.
#pragma once

#include "bits.h"

#include <stddef.h>

namespace __warploom {

typedef u32 u32x4 __attribute__((ext_vector_type(4)));

// A value as the widest words that its alignment allows an access to move.
template <size_t bytes> struct WordOf { typedef u32x4 Type; };
template <> struct WordOf<1> { typedef u8 Type; };
template <> struct WordOf<2> { typedef u16 Type; };
template <> struct WordOf<4> { typedef u32 Type; };
template <> struct WordOf<8> { typedef u64 Type; };
template <class T> struct Words {
    typedef typename WordOf<alignof(T)>::Type Word;
    static constexpr int count = sizeof(T) / sizeof(Word);
    Word at[count];
};

struct ReadOnly {
    __WL_DEVICE u8 load(const u8 *address) { return __nvvm_ldg_uc(address); }
    __WL_DEVICE u16 load(const u16 *address) { return __nvvm_ldg_us(address); }
    __WL_DEVICE u32 load(const u32 *address) { return __nvvm_ldg_ui(address); }
    __WL_DEVICE u64 load(const u64 *address) { return __nvvm_ldg_ull(address); }
    __WL_DEVICE u32x4 load(const u32x4 *address) { return __nvvm_ldg_ui4(address); }
};

template <class Hint, class T> __WL_DEVICE T load_words(const T *address) {
    Words<T> words;
#pragma unroll
    for (int i = 0; i < words.count; i++)
        words.at[i] = Hint::load(reinterpret_cast<const typename Words<T>::Word *>(address) + i);
    return bit_cast<T>(words);
}

template <class Hint, class T> __WL_DEVICE void store_words(T *address, T value) {
    Words<T> words = bit_cast<Words<T>>(value);
#pragma unroll
    for (int i = 0; i < words.count; i++)
        Hint::store(reinterpret_cast<typename Words<T>::Word *>(address) + i, words.at[i]);
}

} // namespace __warploom

template <class T> __WL_REDEFINABLE __WL_DEVICE T __ldg(const T *address) {
    return __warploom::load_words<__warploom::ReadOnly>(address);
}

#define __WL_LOAD(hint, Word, Register, type, reg) \
    __WL_DEVICE Word load(const Word *address) { \
        Register word; \
        asm volatile("ld.global." #hint type " %0, [%1];" : "=" reg(word) : "l"(address) : "memory"); \
        return word; \
    }
#define __WL_DEFINE(hint) \
    namespace __warploom { \
    struct Load_##hint { \
        __WL_LOAD(hint, u8, u16, ".u8", "h") __WL_LOAD(hint, u16, u16, ".b16", "h") \
        __WL_LOAD(hint, u32, u32, ".b32", "r") __WL_LOAD(hint, u64, u64, ".b64", "l") \
        __WL_DEVICE u32x4 load(const u32x4 *address) { \
            u32 x, y, z, w; \
            asm volatile("ld.global." #hint ".v4.b32 {%0, %1, %2, %3}, [%4];" \
                         : "=r"(x), "=r"(y), "=r"(z), "=r"(w) : "l"(address) : "memory"); \
            return u32x4{x, y, z, w}; \
        } \
    }; \
    } \
    template <class T> __WL_DEVICE T __ld##hint(const T *address) { \
        return __warploom::load_words<__warploom::Load_##hint>(address); \
    }
__WL_DEFINE(ca) __WL_DEFINE(cg) __WL_DEFINE(cs) __WL_DEFINE(lu) __WL_DEFINE(cv)
#undef __WL_DEFINE
#undef __WL_LOAD

#define __WL_STORE(hint, Word, Register, type, reg) \
    __WL_DEVICE void store(Word *address, Register word) { \
        asm volatile("st.global." #hint type " [%0], %1;" ::"l"(address), reg(word) : "memory"); \
    }
#define __WL_DEFINE(hint) \
    namespace __warploom { \
    struct Store_##hint { \
        __WL_STORE(hint, u8, u16, ".u8", "h") __WL_STORE(hint, u16, u16, ".b16", "h") \
        __WL_STORE(hint, u32, u32, ".b32", "r") __WL_STORE(hint, u64, u64, ".b64", "l") \
        __WL_DEVICE void store(u32x4 *address, u32x4 word) { \
            asm volatile("st.global." #hint ".v4.b32 [%0], {%1, %2, %3, %4};" \
                         ::"l"(address), "r"(word.x), "r"(word.y), "r"(word.z), "r"(word.w) : "memory"); \
        } \
    }; \
    } \
    template <class T> __WL_DEVICE void __st##hint(T *address, typename __warploom::Exactly<T>::Type value) { \
        __warploom::store_words<__warploom::Store_##hint>(address, value); \
    }
__WL_DEFINE(wb) __WL_DEFINE(cg) __WL_DEFINE(cs) __WL_DEFINE(wt)
#undef __WL_DEFINE
#undef __WL_STORE

#define __WL_DEFINE(Space, space, builtin, number) \
    __WL_DEVICE unsigned __is##Space(const void *pointer) { return __nvvm_isspacep_##builtin(pointer); } \
    __WL_DEVICE size_t __cvta_generic_to_##space(const void *pointer) { \
        return (size_t)(const __attribute__((address_space(number))) void *)pointer; \
    } \
    __WL_DEVICE void *__cvta_##space##_to_generic(size_t address) { \
        return (void *)(__attribute__((address_space(number))) void *)address; \
    }
__WL_DEFINE(Global, global, global, 1)
__WL_DEFINE(Shared, shared, shared, 3)
__WL_DEFINE(Constant, constant, const, 4)
__WL_DEFINE(Local, local, local, 5)
#undef __WL_DEFINE

// nvcc has this built in, and libraries declare it for themselves.
extern "C" __WL_DEVICE_METHOD unsigned __nvvm_get_smem_pointer(void *pointer) {
    return __cvta_generic_to_shared(pointer);
}

// libcu++ tags a pointer with a policy for the L2 cache. That changes no result.
extern "C" __WL_DEVICE_METHOD void *__nv_associate_access_property(const void *pointer, unsigned long long) {
    return const_cast<void *>(pointer);
}
