// Things that go wrong around a program. The first argument picks one, and a second is its number.
#include <cstdio>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

__global__ void squares(int *out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

__global__ void endless(unsigned *out) {
    if (threadIdx.x == 0) printf("the kernel began\n");
    unsigned value = *out;
    for (unsigned i = 0; i != 7; i += 2) value = value * 3 + i;
    *out = value;
}

__device__ __noinline__ int descend(int depth) {
    volatile int frame[16] = {depth};
    return depth ? descend(depth - 1) + frame[0] - depth + 1 : 0;
}

__global__ void recurses(int *out, int depth) { out[threadIdx.x] = descend(depth); }

__global__ void chatters(int lines) {
    for (int i = 0; i < lines; i++) printf("line %7d\n", i);
}

static int *numbers;

static void report() {
    int last = 0;
    cudaError_t error = cudaMemcpy(&last, numbers + 3, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d %s\n", last, cudaGetErrorName(error));
}

static void compute() {
    squares<<<1, 4>>>(numbers);
    report();
}

int main(int count, char **words) {
    std::string scene = words[1];
    long number = count > 2 ? atol(words[2]) : 0;
    cudaMalloc(&numbers, 64);
    cudaMemset(numbers, 0, 64);
    if (scene == "compute") {
        compute();
    } else if (scene == "timed") {
        // Events have a kernel compiled at once.
        cudaEvent_t start;
        cudaEventCreate(&start);
        cudaEventRecord(start);
        compute();
    } else if (scene == "endless") {
        puts("the host began");
        endless<<<2, 32>>>((unsigned *)numbers);
        cudaDeviceSynchronize();
    } else if (scene == "interrupted") {
        cudaSetDevice(99);
        puts("ready"), fflush(stdout);
        endless<<<2, 32>>>((unsigned *)numbers);
        cudaDeviceSynchronize();
    } else if (scene == "leave") {
        endless<<<64, 32>>>((unsigned *)numbers);
        usleep(number);
        return 3;
    } else if (scene == "fork") {
        squares<<<1, 4>>>(numbers);
        if (fork() == 0) return report(), 5;
        int status;
        wait(&status);
        printf("the child ended with %d\n", WEXITSTATUS(status));
        report();
    } else if (scene == "recurse") {
        if (count > 3) cudaDeviceSetLimit(cudaLimitStackSize, atol(words[3]));
        recurses<<<1, 4>>>(numbers, number);
        report();
    } else if (scene == "chatter") {
        cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4096);
        chatters<<<1, 1>>>(number);
        cudaDeviceSynchronize();
    } else if (scene == "allocate") {
        void *device, *managed, *pinned;
        printf("%d %d %d\n", cudaMalloc(&device, number), cudaMallocManaged(&managed, number), cudaMallocHost(&pinned, number));
        compute();
    } else if (scene == "overflow") {
        compute();
        int *host = new int[4];
        cudaMemcpy(host, numbers, number, cudaMemcpyDeviceToHost);
        delete[] host;
    }
    cudaFree(numbers);
}
