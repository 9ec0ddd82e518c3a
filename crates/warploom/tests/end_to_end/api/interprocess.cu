// A child process doubles its parent's memory, of both kinds, and the parent waits for that by a shared event.
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#define OK(call) assert((call) == cudaSuccess)

__global__ void twice(int *values) { values[threadIdx.x] *= 2; }

struct Handles {
    cudaIpcMemHandle_t memory;
    cudaIpcEventHandle_t event;
    cudaMemPoolPtrExportData pooled;
};

// Sends or receives the handles, with the pool's descriptor.
void pass(int socket, bool sends, Handles &handles, int &descriptor) {
    iovec data = {&handles, sizeof handles};
    alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {};
    msghdr message = {nullptr, 0, &data, 1, control, sizeof control, 0};
    cmsghdr *rights = CMSG_FIRSTHDR(&message);
    rights->cmsg_len = CMSG_LEN(sizeof(int)), rights->cmsg_level = SOL_SOCKET, rights->cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(rights), &descriptor, sizeof(int));
    assert((sends ? sendmsg(socket, &message, 0) : recvmsg(socket, &message, 0)) == sizeof handles);
    memcpy(&descriptor, CMSG_DATA(rights), sizeof(int));
}

int main() {
    int sockets[2], descriptor = 0, status, values[4] = {1, 2, 3, 4}, *memory, *pooled, *neighbour;
    char signal = 0;
    Handles handles;
    cudaEvent_t event;
    cudaMemPool_t pool;
    assert(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0);
    if (fork() == 0) {
        close(sockets[0]);
        pass(sockets[1], false, handles, descriptor);
        OK(cudaIpcOpenMemHandle((void **)&memory, handles.memory, cudaIpcMemLazyEnablePeerAccess));
        OK(cudaIpcOpenEventHandle(&event, handles.event));
        OK(cudaMemPoolImportFromShareableHandle(&pool, (void *)(size_t)descriptor, cudaMemHandleTypePosixFileDescriptor, 0));
        OK(cudaMemPoolImportPointer((void **)&pooled, pool, &handles.pooled));
        OK(cudaLaunchHostFunc(0, [](void *) { usleep(100000); }, nullptr));
        twice<<<1, 4>>>(memory), twice<<<1, 2>>>(pooled);
        OK(cudaEventRecord(event));
        assert(write(sockets[1], &signal, 1) == 1);
        OK(cudaFreeAsync(pooled, 0));
        OK(cudaIpcCloseMemHandle(memory));
        assert(cudaIpcOpenMemHandle((void **)&memory, {}, cudaIpcMemLazyEnablePeerAccess) == cudaErrorInvalidValue);
        return 0;
    }
    close(sockets[1]);
    cudaMemPoolProps properties = {cudaMemAllocationTypePinned, cudaMemHandleTypePosixFileDescriptor, {cudaMemLocationTypeDevice, 0}};
    OK(cudaMemPoolCreate(&pool, &properties));
    OK(cudaMalloc(&neighbour, sizeof values));
    OK(cudaMalloc(&memory, sizeof values));
    OK(cudaMallocFromPoolAsync((void **)&pooled, sizeof values, pool, 0));
    for (int *place : {neighbour, memory, pooled}) OK(cudaMemcpy(place, values, sizeof values, cudaMemcpyDefault));
    OK(cudaEventCreateWithFlags(&event, cudaEventInterprocess | cudaEventDisableTiming));
    OK(cudaIpcGetMemHandle(&handles.memory, memory));
    OK(cudaIpcGetEventHandle(&handles.event, event));
    OK(cudaMemPoolExportToShareableHandle(&descriptor, pool, cudaMemHandleTypePosixFileDescriptor, 0));
    OK(cudaMemPoolExportPointer(&handles.pooled, pooled));
    pass(sockets[0], true, handles, descriptor);

    assert(read(sockets[0], &signal, 1) == 1);
    OK(cudaStreamWaitEvent(0, event));
    for (int *place : {neighbour, memory, pooled}) {
        OK(cudaMemcpy(values, place, sizeof values, cudaMemcpyDefault));
        printf("%d %d %d %d\n", values[0], values[1], values[2], values[3]);
    }
    OK(cudaEventQuery(event));
    wait(&status);
    return status != 0;
}
