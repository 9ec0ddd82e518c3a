// Conditional nodes of each type, nested, with their values set by kernels and by defaults.
#define OK(call) assert((call) == cudaSuccess)

__managed__ int number, steps, odd_steps, arm;

__global__ void set(cudaGraphConditionalHandle handle, int modulus) { cudaGraphSetConditional(handle, number % modulus); }
__global__ void grow() { number = 3 * number + 1, odd_steps++; }
__global__ void halve() { number /= 2; }
__global__ void go_on(cudaGraphConditionalHandle handle) { steps++, cudaGraphSetConditional(handle, number != 1); }
__global__ void note(int which) { arm = which; }

cudaStream_t stream;

template <class Work> void fill(cudaGraph_t graph, Work work) {
    OK(cudaStreamBeginCaptureToGraph(stream, graph, nullptr, nullptr, 0, cudaStreamCaptureModeRelaxed));
    work();
    OK(cudaStreamEndCapture(stream, &graph));
}

// Adds a node to what the stream is capturing, and gives its bodies.
cudaGraph_t *branch(cudaGraphConditionalHandle handle, cudaGraphConditionalNodeType type, unsigned bodies) {
    cudaStreamCaptureStatus status;
    cudaGraph_t graph;
    cudaGraphNode_t node;
    const cudaGraphNode_t *after;
    size_t count;
    OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, &graph, &after, nullptr, &count));
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    parameters.conditional.handle = handle, parameters.conditional.type = type, parameters.conditional.size = bodies;
    OK(cudaGraphAddNode(&node, graph, after, nullptr, count, &parameters));
    OK(cudaStreamUpdateCaptureDependencies(stream, &node, nullptr, 1, cudaStreamSetCaptureDependencies));
    return parameters.conditional.phGraph_out;
}

int main() {
    cudaGraph_t graph, clone, *cases, *loop, *arms;
    cudaGraphConditionalHandle remainder, unfinished, odd;
    OK(cudaStreamCreate(&stream));
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphConditionalHandleCreate(&remainder, graph));
    OK(cudaGraphConditionalHandleCreate(&unfinished, graph, 1, cudaGraphCondAssignDefault));
    fill(graph, [&] {
        set<<<1, 1, 0, stream>>>(remainder, 4);
        cases = branch(remainder, cudaGraphCondTypeSwitch, 3);
        loop = branch(unfinished, cudaGraphCondTypeWhile, 1);
    });
    for (int which = 0; which < 3; which++) fill(cases[which], [&] { note<<<1, 1, 0, stream>>>(which); });
    OK(cudaGraphConditionalHandleCreate(&odd, loop[0]));
    fill(loop[0], [&] {
        set<<<1, 1, 0, stream>>>(odd, 2);
        arms = branch(odd, cudaGraphCondTypeIf, 2);
        go_on<<<1, 1, 0, stream>>>(unfinished);
    });
    fill(arms[0], [&] { grow<<<1, 1, 0, stream>>>(); });
    fill(arms[1], [&] { halve<<<1, 1, 0, stream>>>(); });
    assert(cudaGraphClone(&clone, graph) == cudaErrorNotSupported);

    cudaGraphExec_t collatz;
    OK(cudaGraphInstantiate(&collatz, graph));
    for (int start : {27, 6}) {
        number = start, steps = odd_steps = 0, arm = -1;
        OK(cudaGraphLaunch(collatz, stream));
        OK(cudaStreamSynchronize(stream));
        printf("%d %d %d\n", steps, odd_steps, arm);
    }
}
