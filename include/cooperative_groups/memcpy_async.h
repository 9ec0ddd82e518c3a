// A group copies memory together, in the background where the copy goes from global to shared memory.
#pragma once

#include "../cooperative_groups.h"
#include "../cuda_pipeline_primitives.h"

namespace __warploom {

template <class Word, class Group>
__WL_DEVICE void copy_words(const Group &group, void *to, const void *from, size_t bytes) {
    bool background = sizeof(Word) >= 4 && __isShared(to) && __isGlobal(from);
    for (size_t i = group.thread_rank(); i < bytes / sizeof(Word); i += group.size()) {
        if (background)
            __pipeline_memcpy_async(static_cast<Word *>(to) + i, static_cast<const Word *>(from) + i, sizeof(Word));
        else static_cast<Word *>(to)[i] = static_cast<const Word *>(from)[i];
    }
}

} // namespace __warploom

namespace cooperative_groups {

// The size is in bytes: a number, or a cuda::aligned_size_t.
template <class Group, class Size>
__WL_DEVICE void memcpy_async(const Group &group, void *to, const void *from, const Size &size) {
    size_t bytes = size, alignment = size_t(to) | size_t(from) | bytes;
    if (alignment % 16 == 0) __warploom::copy_words<uint4>(group, to, from, bytes);
    else if (alignment % 4 == 0) __warploom::copy_words<unsigned>(group, to, from, bytes);
    else __warploom::copy_words<char>(group, to, from, bytes);
    __pipeline_commit();
}

// Copies as many elements as both sides have.
template <class Group, class T, class ToCount, class FromCount>
__WL_DEVICE void memcpy_async(const Group &group, T *to, const ToCount &to_count, const T *from,
                              const FromCount &from_count) {
    memcpy_async(group, to, from, min(size_t(to_count), size_t(from_count)) * sizeof(T));
}

template <unsigned pending, class Group> __WL_DEVICE void wait_prior(const Group &group) {
    __pipeline_wait_prior(pending);
    group.sync();
}

template <class Group> __WL_DEVICE void wait(const Group &group) { wait_prior<0>(group); }

} // namespace cooperative_groups
