// Each line that this prints is also what it prints when gcc compiles it as C++.
#include <omp.h>

#include <cstdio>
#include <string>
#ifndef _OPENMP
#error both sides see the macro
#endif

template <class Index> void static_loops(Index count) {
    Index sum = 0, last = 0, other_last = 0;
    std::string owners(count, '?'), chunked = owners;
#pragma omp parallel num_threads(3)
    {
#pragma omp for reduction(+ : sum) lastprivate(last)
        for (Index i = 0; i < count; i++) sum += last = i, owners[i] = '0' + omp_get_thread_num();
#pragma omp for schedule(static, 2) lastprivate(other_last) nowait
        for (Index i = 0; i < count; i++) other_last = i, chunked[i] = '0' + omp_get_thread_num();
    }
    printf("%s %s %d %d %d\n", owners.c_str(), chunked.c_str(), int(sum), int(last), int(other_last));
}

int fibonacci(int n) {
    int a = 0, b = 1;
    if (n < 2) return n;
#pragma omp task shared(a) untied
    a = fibonacci(n - 1);
#pragma omp task shared(b) if (n > 5)
    b = fibonacci(n - 2);
#pragma omp taskwait
    return a + b;
}

int main() {
    static_loops<int>(11), static_loops<unsigned>(2), static_loops<size_t>(7);

    long sum = 0, last = 0, guarded = 0, agreed = 0, result = 0;
    std::string order;
    omp_lock_t lock;
    omp_init_lock(&lock);
#pragma omp parallel num_threads(4)
    {
#pragma omp for schedule(dynamic, 3) reduction(+ : sum) lastprivate(last)
        for (long i = 100; i > 0; i -= 3) {
#pragma omp parallel for schedule(guided) reduction(+ : sum)
            for (int j = 0; j < 5; j++) sum += i * j;
            last = i;
        }
#pragma omp for ordered schedule(dynamic)
        for (char letter = 'a'; letter < 'k'; letter++) {
#pragma omp ordered
            order += letter;
        }
        int secret = 0;
#pragma omp single copyprivate(secret)
        secret = 7;
#pragma omp critical
        agreed += secret;
        omp_set_lock(&lock), guarded += omp_get_thread_num(), omp_unset_lock(&lock);
#pragma omp barrier
#pragma omp master
        result = fibonacci(12);
#pragma omp parallel if (secret == 0)
#pragma omp atomic
        agreed += 100 * omp_get_num_threads();
    }
    printf("%ld %ld %s %ld %ld %ld\n", sum, last, order.c_str(), agreed, guarded, result);
}
