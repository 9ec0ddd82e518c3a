// Barriers and memory fences.
#pragma once

#include "../../host_defines.h"

// __syncthreads itself is built into clang.
__WL_DEVICE int __syncthreads_count(int predicate) { return __nvvm_bar0_popc(predicate); }
__WL_DEVICE int __syncthreads_and(int predicate) { return __nvvm_bar0_and(predicate); }
__WL_DEVICE int __syncthreads_or(int predicate) { return __nvvm_bar0_or(predicate); }
__WL_DEVICE int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
__WL_DEVICE bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate); }
__WL_DEVICE bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate); }
__WL_DEVICE void __barrier_sync(unsigned barrier) { __nvvm_barrier_sync(barrier); }
__WL_DEVICE void __barrier_sync_count(unsigned barrier, unsigned threads) { __nvvm_barrier_sync_cnt(barrier, threads); }
__WL_DEVICE void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }

__WL_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__WL_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__WL_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__WL_DEVICE void __nanosleep(unsigned nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(nanoseconds)); }
