/* The functions of the CUDA runtime API. Generated from its declarations: do not edit. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "driver_types.h"
#include "host_defines.h"

#ifndef __WARPLOOM_FORM
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __WARPLOOM_FORM(name, suffix) name##_##suffix
#define __WARPLOOM_LABEL(name, suffix) __asm__(name "_" suffix)
#else
#define __WARPLOOM_FORM(name, suffix) name
#define __WARPLOOM_LABEL(name, suffix) __asm__(name)
#endif
#ifdef __cplusplus
#define __WARPLOOM_DEFAULT(value) = value
#else
#define __WARPLOOM_DEFAULT(value)
#endif
#define __WARPLOOM_ELEVENTH(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, chosen, ...) chosen
#endif

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy cudaMemcpy_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy2D cudaMemcpy2D_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy2DAsync cudaMemcpy2DAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy3D cudaMemcpy3D_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy3DAsync cudaMemcpy3DAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy3DBatchAsync cudaMemcpy3DBatchAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy3DPeer cudaMemcpy3DPeer_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy3DPeerAsync cudaMemcpy3DPeerAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyAsync cudaMemcpyAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyBatchAsync cudaMemcpyBatchAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyFromSymbol cudaMemcpyFromSymbol_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyFromSymbolAsync cudaMemcpyFromSymbolAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyPeer cudaMemcpyPeer_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyPeerAsync cudaMemcpyPeerAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyToSymbol cudaMemcpyToSymbol_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyToSymbolAsync cudaMemcpyToSymbolAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemset cudaMemset_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemset2D cudaMemset2D_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemset2DAsync cudaMemset2DAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemset3D cudaMemset3D_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemset3DAsync cudaMemset3DAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemsetAsync cudaMemsetAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaGraphInstantiateWithParams cudaGraphInstantiateWithParams_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaGraphLaunch cudaGraphLaunch_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaGraphUpload cudaGraphUpload_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamBeginCapture cudaStreamBeginCapture_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamBeginCaptureToGraph cudaStreamBeginCaptureToGraph_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamEndCapture cudaStreamEndCapture_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamGetCaptureInfo cudaStreamGetCaptureInfo_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamUpdateCaptureDependencies cudaStreamUpdateCaptureDependencies_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaSignalExternalSemaphoresAsync cudaSignalExternalSemaphoresAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaWaitExternalSemaphoresAsync cudaWaitExternalSemaphoresAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaLaunchCooperativeKernel cudaLaunchCooperativeKernel_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaLaunchHostFunc cudaLaunchHostFunc_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaLaunchKernel cudaLaunchKernel_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaLaunchKernelExC cudaLaunchKernelExC_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaFreeAsync cudaFreeAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMallocAsync cudaMallocAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMallocFromPoolAsync cudaMallocFromPoolAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemDiscardAndPrefetchBatchAsync cudaMemDiscardAndPrefetchBatchAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemDiscardBatchAsync cudaMemDiscardBatchAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemPrefetchAsync cudaMemPrefetchAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemPrefetchBatchAsync cudaMemPrefetchBatchAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaGetDriverEntryPoint cudaGetDriverEntryPoint_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaGetDriverEntryPointByVersion cudaGetDriverEntryPointByVersion_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaEventRecord cudaEventRecord_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaEventRecordWithFlags cudaEventRecordWithFlags_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamAddCallback cudaStreamAddCallback_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamAttachMemAsync cudaStreamAttachMemAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamCopyAttributes cudaStreamCopyAttributes_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamGetAttribute cudaStreamGetAttribute_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamGetDevice cudaStreamGetDevice_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamGetFlags cudaStreamGetFlags_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamGetId cudaStreamGetId_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamGetPriority cudaStreamGetPriority_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamIsCapturing cudaStreamIsCapturing_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamQuery cudaStreamQuery_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamSetAttribute cudaStreamSetAttribute_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamSynchronize cudaStreamSynchronize_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamWaitEvent cudaStreamWaitEvent_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy2DArrayToArray cudaMemcpy2DArrayToArray_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy2DFromArray cudaMemcpy2DFromArray_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy2DFromArrayAsync cudaMemcpy2DFromArrayAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy2DToArray cudaMemcpy2DToArray_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpy2DToArrayAsync cudaMemcpy2DToArrayAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyArrayToArray cudaMemcpyArrayToArray_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyFromArray cudaMemcpyFromArray_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyFromArrayAsync cudaMemcpyFromArrayAsync_ptsz
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyToArray cudaMemcpyToArray_ptds
#endif
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemcpyToArrayAsync cudaMemcpyToArrayAsync_ptsz
#endif

#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaMemcpy(void * /*dst*/, const void * /*src*/, size_t /*count*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaMemcpy2D(void * /*dst*/, size_t /*dpitch*/, const void * /*src*/, size_t /*spitch*/, size_t /*width*/, size_t /*height*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaMemcpy2DAsync(void * /*dst*/, size_t /*dpitch*/, const void * /*src*/, size_t /*spitch*/, size_t /*width*/, size_t /*height*/, cudaMemcpyKind /*kind*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms * /*p*/);
cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms * /*p*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpy3DBatchAsync(size_t /*numOps*/, cudaMemcpy3DBatchOp * /*opList*/, unsigned long long /*flags*/, cudaStream_t /*stream*/);
cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms * /*p*/);
cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms * /*p*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpyAsync(void * /*dst*/, const void * /*src*/, size_t /*count*/, cudaMemcpyKind /*kind*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpyBatchAsync(void *const * /*dsts*/, const void *const * /*srcs*/, const size_t * /*sizes*/, size_t /*count*/, cudaMemcpyAttributes * /*attrs*/, size_t * /*attrsIdxs*/, size_t /*numAttrs*/, cudaStream_t /*stream*/);
cudaError_t cudaMemcpyFromSymbol(void * /*dst*/, const void * /*symbol*/, size_t /*count*/, size_t /*offset*/ __WARPLOOM_DEFAULT(0), cudaMemcpyKind /*kind*/ __WARPLOOM_DEFAULT(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyFromSymbolAsync(void * /*dst*/, const void * /*symbol*/, size_t /*count*/, size_t /*offset*/, cudaMemcpyKind /*kind*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpyPeer(void * /*dst*/, int /*dstDevice*/, const void * /*src*/, int /*srcDevice*/, size_t /*count*/);
cudaError_t cudaMemcpyPeerAsync(void * /*dst*/, int /*dstDevice*/, const void * /*src*/, int /*srcDevice*/, size_t /*count*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpyToSymbol(const void * /*symbol*/, const void * /*src*/, size_t /*count*/, size_t /*offset*/ __WARPLOOM_DEFAULT(0), cudaMemcpyKind /*kind*/ __WARPLOOM_DEFAULT(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyToSymbolAsync(const void * /*symbol*/, const void * /*src*/, size_t /*count*/, size_t /*offset*/, cudaMemcpyKind /*kind*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemset(void * /*devPtr*/, int /*value*/, size_t /*count*/);
cudaError_t cudaMemset2D(void * /*devPtr*/, size_t /*pitch*/, int /*value*/, size_t /*width*/, size_t /*height*/);
cudaError_t cudaMemset2DAsync(void * /*devPtr*/, size_t /*pitch*/, int /*value*/, size_t /*width*/, size_t /*height*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemset3D(cudaPitchedPtr /*pitchedDevPtr*/, int /*value*/, cudaExtent /*extent*/);
cudaError_t cudaMemset3DAsync(cudaPitchedPtr /*pitchedDevPtr*/, int /*value*/, cudaExtent /*extent*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemsetAsync(void * /*devPtr*/, int /*value*/, size_t /*count*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaChooseDevice(int * /*device*/, const cudaDeviceProp * /*prop*/);
cudaError_t cudaDeviceDisablePeerAccess(int /*peerDevice*/);
cudaError_t cudaDeviceEnablePeerAccess(int /*peerDevice*/, unsigned int /*flags*/);
cudaError_t cudaDeviceGetAttribute(int * /*value*/, cudaDeviceAttr /*attr*/, int /*device*/);
cudaError_t cudaDeviceGetByPCIBusId(int * /*device*/, const char * /*pciBusId*/);
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache * /*pCacheConfig*/);
cudaError_t cudaDeviceGetLimit(size_t * /*pValue*/, cudaLimit /*limit*/);
cudaError_t cudaDeviceGetP2PAtomicCapabilities(unsigned int * /*capabilities*/, const cudaAtomicOperation * /*operations*/, unsigned int /*count*/, int /*srcDevice*/, int /*dstDevice*/);
cudaError_t cudaDeviceGetP2PAttribute(int * /*value*/, cudaDeviceP2PAttr /*attr*/, int /*srcDevice*/, int /*dstDevice*/);
cudaError_t cudaDeviceGetPCIBusId(char * /*pciBusId*/, int /*len*/, int /*device*/);
cudaError_t cudaDeviceRegisterAsyncNotification(int /*device*/, cudaAsyncCallback /*callbackFunc*/, void * /*userData*/, cudaAsyncCallbackHandle_t * /*callback*/);
cudaError_t cudaDeviceReset(void);
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*cacheConfig*/);
cudaError_t cudaDeviceSetLimit(cudaLimit /*limit*/, size_t /*value*/);
cudaError_t cudaDeviceSynchronize(void);
cudaError_t cudaDeviceUnregisterAsyncNotification(int /*device*/, cudaAsyncCallbackHandle_t /*callback*/);
cudaError_t cudaDriverGetVersion(int * /*driverVersion*/);
cudaError_t cudaGetDevice(int * /*device*/);
cudaError_t cudaGetDeviceCount(int * /*count*/);
cudaError_t cudaGetDeviceFlags(unsigned int * /*flags*/);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp * /*prop*/, int /*device*/);
cudaError_t cudaInitDevice(int /*device*/, unsigned int /*deviceFlags*/, unsigned int /*flags*/);
cudaError_t cudaRuntimeGetVersion(int * /*runtimeVersion*/);
cudaError_t cudaSetDevice(int /*device*/);
cudaError_t cudaSetDeviceFlags(unsigned int /*flags*/);
cudaError_t cudaSetDoubleForDevice(double * /*d*/);
cudaError_t cudaSetValidDevices(int * /*device_arr*/, int /*len*/);
cudaError_t cudaThreadExit(void);
cudaError_t cudaThreadGetCacheConfig(cudaFuncCache * /*pCacheConfig*/);
cudaError_t cudaThreadGetLimit(size_t * /*pValue*/, cudaLimit /*limit*/);
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache /*cacheConfig*/);
cudaError_t cudaThreadSetLimit(cudaLimit /*limit*/, size_t /*value*/);
cudaError_t cudaThreadSynchronize(void);
cudaError_t cudaCtxResetPersistingL2Cache(void);
const char *cudaGetErrorName(cudaError_t /*error*/);
const char *cudaGetErrorString(cudaError_t /*error*/);
cudaError_t cudaGetLastError(void);
cudaError_t cudaLogsCurrent(cudaLogIterator * /*iterator_out*/, unsigned int /*flags*/);
cudaError_t cudaLogsDumpToFile(cudaLogIterator * /*iterator*/, const char * /*pathToFile*/, unsigned int /*flags*/);
cudaError_t cudaLogsDumpToMemory(cudaLogIterator * /*iterator*/, char * /*buffer*/, size_t * /*size*/, unsigned int /*flags*/);
cudaError_t cudaLogsRegisterCallback(cudaLogsCallback_t /*callbackFunc*/, void * /*userData*/, cudaLogsCallbackHandle * /*callback_out*/);
cudaError_t cudaLogsUnregisterCallback(cudaLogsCallbackHandle /*callback*/);
cudaError_t cudaPeekAtLastError(void);
cudaError_t cudaProfilerStop(void);
cudaError_t cudaProfilerStart(void);
cudaError_t cudaDeviceGetGraphMemAttribute(int /*device*/, cudaGraphMemAttributeType /*attr*/, void * /*value*/);
cudaError_t cudaDeviceGraphMemTrim(int /*device*/);
cudaError_t cudaDeviceSetGraphMemAttribute(int /*device*/, cudaGraphMemAttributeType /*attr*/, void * /*value*/);
cudaError_t cudaGraphAddChildGraphNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, cudaGraph_t /*childGraph*/);
cudaError_t cudaGraphAddDependencies(cudaGraph_t /*graph*/, const cudaGraphNode_t * /*from*/, const cudaGraphNode_t * /*to*/, const cudaGraphEdgeData * /*edgeData*/, size_t /*numDependencies*/);
cudaError_t cudaGraphAddDependencies_v12(cudaGraph_t /*graph*/, const cudaGraphNode_t * /*from*/, const cudaGraphNode_t * /*to*/, size_t /*numDependencies*/);
cudaError_t cudaGraphAddEmptyNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/);
cudaError_t cudaGraphAddEventRecordNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, cudaEvent_t /*event*/);
cudaError_t cudaGraphAddEventWaitNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, cudaEvent_t /*event*/);
cudaError_t cudaGraphAddHostNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, const cudaHostNodeParams * /*pNodeParams*/);
cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, const cudaKernelNodeParams * /*pNodeParams*/);
cudaError_t cudaGraphAddMemAllocNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, cudaMemAllocNodeParams * /*nodeParams*/);
cudaError_t cudaGraphAddMemFreeNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, void * /*dptr*/);
cudaError_t cudaGraphAddMemcpyNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, const cudaMemcpy3DParms * /*pCopyParams*/);
cudaError_t cudaGraphAddMemcpyNode1D(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, void * /*dst*/, const void * /*src*/, size_t /*count*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, void * /*dst*/, const void * /*symbol*/, size_t /*count*/, size_t /*offset*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, const void * /*symbol*/, const void * /*src*/, size_t /*count*/, size_t /*offset*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaGraphAddMemsetNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, const cudaMemsetParams * /*pMemsetParams*/);
cudaError_t cudaGraphAddNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, const cudaGraphEdgeData * /*dependencyData*/, size_t /*numDependencies*/, cudaGraphNodeParams * /*nodeParams*/);
cudaError_t cudaGraphAddNode_v12(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, cudaGraphNodeParams * /*nodeParams*/);
cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t /*node*/, cudaGraph_t * /*pGraph*/);
cudaError_t cudaGraphClone(cudaGraph_t * /*pGraphClone*/, cudaGraph_t /*originalGraph*/);
cudaError_t cudaGraphConditionalHandleCreate(cudaGraphConditionalHandle * /*pHandle_out*/, cudaGraph_t /*graph*/, unsigned int /*defaultLaunchValue*/ __WARPLOOM_DEFAULT(0), unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaGraphCreate(cudaGraph_t * /*pGraph*/, unsigned int /*flags*/);
cudaError_t cudaGraphDebugDotPrint(cudaGraph_t /*graph*/, const char * /*path*/, unsigned int /*flags*/);
cudaError_t cudaGraphDestroy(cudaGraph_t /*graph*/);
cudaError_t cudaGraphDestroyNode(cudaGraphNode_t /*node*/);
cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t /*node*/, cudaEvent_t * /*event_out*/);
cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t /*node*/, cudaEvent_t /*event*/);
cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t /*node*/, cudaEvent_t * /*event_out*/);
cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t /*node*/, cudaEvent_t /*event*/);
cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*node*/, cudaGraph_t /*childGraph*/);
cudaError_t cudaGraphExecDestroy(cudaGraphExec_t /*graphExec*/);
cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*hNode*/, cudaEvent_t /*event*/);
cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*hNode*/, cudaEvent_t /*event*/);
cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t /*graphExec*/, unsigned long long * /*flags*/);
cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*node*/, const cudaHostNodeParams * /*pNodeParams*/);
cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*node*/, const cudaKernelNodeParams * /*pNodeParams*/);
cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*node*/, const cudaMemcpy3DParms * /*pNodeParams*/);
cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*node*/, void * /*dst*/, const void * /*src*/, size_t /*count*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*node*/, void * /*dst*/, const void * /*symbol*/, size_t /*count*/, size_t /*offset*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*node*/, const void * /*symbol*/, const void * /*src*/, size_t /*count*/, size_t /*offset*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*node*/, const cudaMemsetParams * /*pNodeParams*/);
cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t /*graphExec*/, cudaGraphNode_t /*node*/, cudaGraphNodeParams * /*nodeParams*/);
cudaError_t cudaGraphExecUpdate(cudaGraphExec_t /*hGraphExec*/, cudaGraph_t /*hGraph*/, cudaGraphExecUpdateResultInfo * /*resultInfo*/);
cudaError_t cudaGraphGetEdges(cudaGraph_t /*graph*/, cudaGraphNode_t * /*from*/, cudaGraphNode_t * /*to*/, cudaGraphEdgeData * /*edgeData*/, size_t * /*numEdges*/);
cudaError_t cudaGraphGetEdges_v12(cudaGraph_t /*graph*/, cudaGraphNode_t * /*from*/, cudaGraphNode_t * /*to*/, size_t * /*numEdges*/);
cudaError_t cudaGraphGetNodes(cudaGraph_t /*graph*/, cudaGraphNode_t * /*nodes*/, size_t * /*numNodes*/);
cudaError_t cudaGraphGetRootNodes(cudaGraph_t /*graph*/, cudaGraphNode_t * /*pRootNodes*/, size_t * /*pNumRootNodes*/);
cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t /*node*/, cudaHostNodeParams * /*pNodeParams*/);
cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t /*node*/, const cudaHostNodeParams * /*pNodeParams*/);
cudaError_t cudaGraphInstantiate(cudaGraphExec_t * /*pGraphExec*/, cudaGraph_t /*graph*/, unsigned long long /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t * /*pGraphExec*/, cudaGraph_t /*graph*/, unsigned long long /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t * /*pGraphExec*/, cudaGraph_t /*graph*/, cudaGraphInstantiateParams * /*instantiateParams*/);
cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t /*hDst*/, cudaGraphNode_t /*hSrc*/);
cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t /*hNode*/, cudaLaunchAttributeID /*attr*/, cudaLaunchAttributeValue * /*value_out*/);
cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t /*node*/, cudaKernelNodeParams * /*pNodeParams*/);
cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t /*hNode*/, cudaLaunchAttributeID /*attr*/, const cudaLaunchAttributeValue * /*value*/);
cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t /*node*/, const cudaKernelNodeParams * /*pNodeParams*/);
cudaError_t cudaGraphLaunch(cudaGraphExec_t /*graphExec*/, cudaStream_t /*stream*/);
cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t /*node*/, cudaMemAllocNodeParams * /*params_out*/);
cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t /*node*/, void * /*dptr_out*/);
cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t /*node*/, cudaMemcpy3DParms * /*pNodeParams*/);
cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t /*node*/, const cudaMemcpy3DParms * /*pNodeParams*/);
cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t /*node*/, void * /*dst*/, const void * /*src*/, size_t /*count*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t /*node*/, void * /*dst*/, const void * /*symbol*/, size_t /*count*/, size_t /*offset*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t /*node*/, const void * /*symbol*/, const void * /*src*/, size_t /*count*/, size_t /*offset*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t /*node*/, cudaMemsetParams * /*pNodeParams*/);
cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t /*node*/, const cudaMemsetParams * /*pNodeParams*/);
cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t * /*pNode*/, cudaGraphNode_t /*originalNode*/, cudaGraph_t /*clonedGraph*/);
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t /*node*/, cudaGraphNode_t * /*pDependencies*/, cudaGraphEdgeData * /*edgeData*/, size_t * /*pNumDependencies*/);
cudaError_t cudaGraphNodeGetDependencies_v12(cudaGraphNode_t /*node*/, cudaGraphNode_t * /*nodes*/, size_t * /*count*/);
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t /*node*/, cudaGraphNode_t * /*pDependentNodes*/, cudaGraphEdgeData * /*edgeData*/, size_t * /*pNumDependentNodes*/);
cudaError_t cudaGraphNodeGetDependentNodes_v12(cudaGraphNode_t /*node*/, cudaGraphNode_t * /*nodes*/, size_t * /*count*/);
cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*hNode*/, unsigned int * /*isEnabled*/);
cudaError_t cudaGraphNodeGetType(cudaGraphNode_t /*node*/, cudaGraphNodeType * /*pType*/);
cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*hNode*/, unsigned int /*isEnabled*/);
cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t /*node*/, cudaGraphNodeParams * /*nodeParams*/);
cudaError_t cudaGraphReleaseUserObject(cudaGraph_t /*graph*/, cudaUserObject_t /*object*/, unsigned int /*count*/ __WARPLOOM_DEFAULT(1));
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t /*graph*/, const cudaGraphNode_t * /*from*/, const cudaGraphNode_t * /*to*/, const cudaGraphEdgeData * /*edgeData*/, size_t /*numDependencies*/);
cudaError_t cudaGraphRemoveDependencies_v12(cudaGraph_t /*graph*/, const cudaGraphNode_t * /*from*/, const cudaGraphNode_t * /*to*/, size_t /*numDependencies*/);
cudaError_t cudaGraphRetainUserObject(cudaGraph_t /*graph*/, cudaUserObject_t /*object*/, unsigned int /*count*/ __WARPLOOM_DEFAULT(1), unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaGraphUpload(cudaGraphExec_t /*graphExec*/, cudaStream_t /*stream*/);
cudaError_t cudaStreamBeginCapture(cudaStream_t /*stream*/, cudaStreamCaptureMode /*mode*/);
cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t /*stream*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*dependencies*/, const cudaGraphEdgeData * /*dependencyData*/, size_t /*numDependencies*/, cudaStreamCaptureMode /*mode*/);
cudaError_t cudaStreamEndCapture(cudaStream_t /*stream*/, cudaGraph_t * /*pGraph*/);
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t /*stream*/, cudaStreamCaptureStatus * /*captureStatus_out*/, unsigned long long * /*id_out*/, cudaGraph_t * /*graph_out*/, const cudaGraphNode_t ** /*dependencies_out*/, const cudaGraphEdgeData ** /*edgeData_out*/, size_t * /*numDependencies_out*/);
cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t /*stream*/, cudaStreamCaptureStatus * /*captureStatus_out*/, unsigned long long * /*id_out*/ __WARPLOOM_DEFAULT(0), cudaGraph_t * /*graph_out*/ __WARPLOOM_DEFAULT(0), const cudaGraphNode_t ** /*dependencies_out*/ __WARPLOOM_DEFAULT(0), size_t * /*numDependencies_out*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t /*stream*/, cudaGraphNode_t * /*dependencies*/, const cudaGraphEdgeData * /*dependencyData*/, size_t /*numDependencies*/, unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaStreamUpdateCaptureDependencies_v12(cudaStream_t /*stream*/, cudaGraphNode_t * /*dependencies*/, size_t /*numDependencies*/, unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode * /*mode*/);
cudaError_t cudaUserObjectCreate(cudaUserObject_t * /*object_out*/, void * /*ptr*/, cudaHostFn_t /*destroy*/, unsigned int /*initialRefcount*/, unsigned int /*flags*/);
cudaError_t cudaUserObjectRelease(cudaUserObject_t /*object*/, unsigned int /*count*/ __WARPLOOM_DEFAULT(1));
cudaError_t cudaUserObjectRetain(cudaUserObject_t /*object*/, unsigned int /*count*/ __WARPLOOM_DEFAULT(1));
cudaError_t cudaDestroyExternalMemory(cudaExternalMemory_t /*extMem*/);
cudaError_t cudaDestroyExternalSemaphore(cudaExternalSemaphore_t /*extSem*/);
cudaError_t cudaDeviceFlushGPUDirectRDMAWrites(cudaFlushGPUDirectRDMAWritesTarget /*target*/, cudaFlushGPUDirectRDMAWritesScope /*scope*/);
cudaError_t cudaExternalMemoryGetMappedBuffer(void ** /*devPtr*/, cudaExternalMemory_t /*extMem*/, const cudaExternalMemoryBufferDesc * /*bufferDesc*/);
cudaError_t cudaExternalMemoryGetMappedMipmappedArray(cudaMipmappedArray_t * /*mipmap*/, cudaExternalMemory_t /*extMem*/, const cudaExternalMemoryMipmappedArrayDesc * /*mipmapDesc*/);
cudaError_t cudaGraphAddExternalSemaphoresSignalNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, const cudaExternalSemaphoreSignalNodeParams * /*nodeParams*/);
cudaError_t cudaGraphAddExternalSemaphoresWaitNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, const cudaExternalSemaphoreWaitNodeParams * /*nodeParams*/);
cudaError_t cudaGraphExecExternalSemaphoresSignalNodeSetParams(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*hNode*/, const cudaExternalSemaphoreSignalNodeParams * /*nodeParams*/);
cudaError_t cudaGraphExecExternalSemaphoresWaitNodeSetParams(cudaGraphExec_t /*hGraphExec*/, cudaGraphNode_t /*hNode*/, const cudaExternalSemaphoreWaitNodeParams * /*nodeParams*/);
cudaError_t cudaGraphExternalSemaphoresSignalNodeGetParams(cudaGraphNode_t /*hNode*/, cudaExternalSemaphoreSignalNodeParams * /*params_out*/);
cudaError_t cudaGraphExternalSemaphoresSignalNodeSetParams(cudaGraphNode_t /*hNode*/, const cudaExternalSemaphoreSignalNodeParams * /*nodeParams*/);
cudaError_t cudaGraphExternalSemaphoresWaitNodeGetParams(cudaGraphNode_t /*hNode*/, cudaExternalSemaphoreWaitNodeParams * /*params_out*/);
cudaError_t cudaGraphExternalSemaphoresWaitNodeSetParams(cudaGraphNode_t /*hNode*/, const cudaExternalSemaphoreWaitNodeParams * /*nodeParams*/);
cudaError_t cudaGraphicsMapResources(int /*count*/, cudaGraphicsResource_t * /*resources*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t * /*mipmappedArray*/, cudaGraphicsResource_t /*resource*/);
cudaError_t cudaGraphicsResourceGetMappedPointer(void ** /*devPtr*/, size_t * /*size*/, cudaGraphicsResource_t /*resource*/);
cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t /*resource*/, unsigned int /*flags*/);
cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t * /*array*/, cudaGraphicsResource_t /*resource*/, unsigned int /*arrayIndex*/, unsigned int /*mipLevel*/);
cudaError_t cudaGraphicsUnmapResources(int /*count*/, cudaGraphicsResource_t * /*resources*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t /*resource*/);
cudaError_t cudaImportExternalMemory(cudaExternalMemory_t * /*extMem_out*/, const cudaExternalMemoryHandleDesc * /*memHandleDesc*/);
cudaError_t cudaImportExternalSemaphore(cudaExternalSemaphore_t * /*extSem_out*/, const cudaExternalSemaphoreHandleDesc * /*semHandleDesc*/);
cudaError_t cudaSignalExternalSemaphoresAsync(const cudaExternalSemaphore_t * /*extSemArray*/, const cudaExternalSemaphoreSignalParams * /*paramsArray*/, unsigned int /*numExtSems*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaWaitExternalSemaphoresAsync(const cudaExternalSemaphore_t * /*extSemArray*/, const cudaExternalSemaphoreWaitParams * /*paramsArray*/, unsigned int /*numExtSems*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaDeviceGetNvSciSyncAttributes(void * /*nvSciSyncAttrList*/, int /*device*/, int /*flags*/);
cudaError_t cudaDeviceCanAccessPeer(int * /*canAccessPeer*/, int /*device*/, int /*peerDevice*/);
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes * /*attr*/, const void * /*func*/);
cudaError_t cudaFuncGetName(const char ** /*name*/, const void * /*func*/);
cudaError_t cudaFuncGetParamInfo(const void * /*func*/, size_t /*paramIndex*/, size_t * /*paramOffset*/, size_t * /*paramSize*/);
cudaError_t cudaFuncSetAttribute(const void * /*func*/, cudaFuncAttribute /*attr*/, int /*value*/);
cudaError_t cudaFuncSetCacheConfig(const void * /*func*/, cudaFuncCache /*cacheConfig*/);
cudaError_t cudaFuncSetSharedMemConfig(const void * /*func*/, cudaSharedMemConfig /*config*/);
cudaError_t cudaGetFuncBySymbol(cudaFunction_t * /*functionPtr*/, const void * /*symbolPtr*/);
cudaError_t cudaGetKernel(cudaKernel_t * /*kernelPtr*/, const void * /*entryFuncAddr*/);
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t /*kernel*/, cudaFuncAttribute /*attr*/, int /*value*/, int /*device*/);
cudaError_t cudaLaunchCooperativeKernel(const void * /*func*/, dim3 /*gridDim*/, dim3 /*blockDim*/, void ** /*args*/, size_t /*sharedMem*/, cudaStream_t /*stream*/);
cudaError_t cudaLaunchCooperativeKernelMultiDevice(cudaLaunchParams * /*launchParamsList*/, unsigned int /*numDevices*/, unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaLaunchHostFunc(cudaStream_t /*stream*/, cudaHostFn_t /*fn*/, void * /*userData*/);
cudaError_t cudaLaunchKernel(const void * /*func*/, dim3 /*gridDim*/, dim3 /*blockDim*/, void ** /*args*/, size_t /*sharedMem*/, cudaStream_t /*stream*/);
cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t * /*config*/, const void * /*func*/, void ** /*args*/);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t * /*kernels*/, unsigned int /*numKernels*/, cudaLibrary_t /*lib*/);
cudaError_t cudaLibraryGetKernel(cudaKernel_t * /*pKernel*/, cudaLibrary_t /*library*/, const char * /*name*/);
cudaError_t cudaLibraryGetKernelCount(unsigned int * /*count*/, cudaLibrary_t /*lib*/);
cudaError_t cudaLibraryGetUnifiedFunction(void ** /*fptr*/, cudaLibrary_t /*library*/, const char * /*symbol*/);
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t * /*dynamicSmemSize*/, const void * /*func*/, int /*numBlocks*/, int /*blockSize*/);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int * /*numBlocks*/, const void * /*func*/, int /*blockSize*/, size_t /*dynamicSMemSize*/);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int * /*numBlocks*/, const void * /*func*/, int /*blockSize*/, size_t /*dynamicSMemSize*/, unsigned int /*flags*/);
cudaError_t cudaOccupancyMaxActiveClusters(int * /*numClusters*/, const void * /*func*/, const cudaLaunchConfig_t * /*launchConfig*/);
cudaError_t cudaOccupancyMaxPotentialClusterSize(int * /*clusterSize*/, const void * /*func*/, const cudaLaunchConfig_t * /*launchConfig*/);
cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t * /*memPool*/, int /*device*/);
cudaError_t cudaDeviceGetHostAtomicCapabilities(unsigned int * /*capabilities*/, const cudaAtomicOperation * /*operations*/, unsigned int /*count*/, int /*device*/);
cudaError_t cudaDeviceGetMemPool(cudaMemPool_t * /*memPool*/, int /*device*/);
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig * /*pConfig*/);
cudaError_t cudaDeviceSetMemPool(int /*device*/, cudaMemPool_t /*memPool*/);
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*config*/);
cudaError_t cudaFree(void * /*devPtr*/);
cudaError_t cudaFreeAsync(void * /*devPtr*/, cudaStream_t /*hStream*/);
cudaError_t cudaFreeHost(void * /*ptr*/);
cudaError_t cudaHostAlloc(void ** /*pHost*/, size_t /*size*/, unsigned int /*flags*/);
cudaError_t cudaHostGetDevicePointer(void ** /*pDevice*/, void * /*pHost*/, unsigned int /*flags*/);
cudaError_t cudaHostGetFlags(unsigned int * /*pFlags*/, void * /*pHost*/);
cudaError_t cudaHostRegister(void * /*ptr*/, size_t /*size*/, unsigned int /*flags*/);
cudaError_t cudaHostUnregister(void * /*ptr*/);
cudaError_t cudaIpcCloseMemHandle(void * /*devPtr*/);
cudaError_t cudaIpcGetMemHandle(cudaIpcMemHandle_t * /*handle*/, void * /*devPtr*/);
cudaError_t cudaIpcOpenMemHandle(void ** /*devPtr*/, cudaIpcMemHandle_t /*handle*/, unsigned int /*flags*/);
cudaError_t cudaMalloc(void ** /*devPtr*/, size_t /*size*/);
cudaError_t cudaMalloc3D(cudaPitchedPtr * /*pitchedDevPtr*/, cudaExtent /*extent*/);
cudaError_t cudaMallocAsync(void ** /*devPtr*/, size_t /*size*/, cudaStream_t /*hStream*/);
cudaError_t cudaMallocFromPoolAsync(void ** /*ptr*/, size_t /*size*/, cudaMemPool_t /*memPool*/, cudaStream_t /*stream*/);
cudaError_t cudaMallocHost(void ** /*ptr*/, size_t /*size*/);
cudaError_t cudaMallocManaged(void ** /*devPtr*/, size_t /*size*/, unsigned int /*flags*/ __WARPLOOM_DEFAULT(cudaMemAttachGlobal));
cudaError_t cudaMallocPitch(void ** /*devPtr*/, size_t * /*pitch*/, size_t /*width*/, size_t /*height*/);
cudaError_t cudaMemAdvise(const void * /*devPtr*/, size_t /*count*/, cudaMemoryAdvise /*advice*/, cudaMemLocation /*location*/);
cudaError_t cudaMemAdvise_v12(const void * /*devPtr*/, size_t /*count*/, cudaMemoryAdvise /*advice*/, int /*device*/);
cudaError_t cudaMemDiscardAndPrefetchBatchAsync(void ** /*dptrs*/, size_t * /*sizes*/, size_t /*count*/, cudaMemLocation * /*prefetchLocs*/, size_t * /*prefetchLocIdxs*/, size_t /*numPrefetchLocs*/, unsigned long long /*flags*/, cudaStream_t /*stream*/);
cudaError_t cudaMemDiscardBatchAsync(void ** /*dptrs*/, size_t * /*sizes*/, size_t /*count*/, unsigned long long /*flags*/, cudaStream_t /*stream*/);
cudaError_t cudaMemGetDefaultMemPool(cudaMemPool_t * /*memPool*/, cudaMemLocation * /*location*/, cudaMemAllocationType /*type*/);
cudaError_t cudaMemGetInfo(size_t * /*free*/, size_t * /*total*/);
cudaError_t cudaMemGetMemPool(cudaMemPool_t * /*memPool*/, cudaMemLocation * /*location*/, cudaMemAllocationType /*type*/);
cudaError_t cudaMemPoolCreate(cudaMemPool_t * /*memPool*/, const cudaMemPoolProps * /*poolProps*/);
cudaError_t cudaMemPoolDestroy(cudaMemPool_t /*memPool*/);
cudaError_t cudaMemPoolExportPointer(cudaMemPoolPtrExportData * /*exportData*/, void * /*ptr*/);
cudaError_t cudaMemPoolExportToShareableHandle(void * /*shareableHandle*/, cudaMemPool_t /*memPool*/, cudaMemAllocationHandleType /*handleType*/, unsigned int /*flags*/);
cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags * /*flags*/, cudaMemPool_t /*memPool*/, cudaMemLocation * /*location*/);
cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t /*memPool*/, cudaMemPoolAttr /*attr*/, void * /*value*/);
cudaError_t cudaMemPoolImportFromShareableHandle(cudaMemPool_t * /*memPool*/, void * /*shareableHandle*/, cudaMemAllocationHandleType /*handleType*/, unsigned int /*flags*/);
cudaError_t cudaMemPoolImportPointer(void ** /*ptr*/, cudaMemPool_t /*memPool*/, cudaMemPoolPtrExportData * /*exportData*/);
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t /*memPool*/, const cudaMemAccessDesc * /*descList*/, size_t /*count*/);
cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t /*memPool*/, cudaMemPoolAttr /*attr*/, void * /*value*/);
cudaError_t cudaMemPoolTrimTo(cudaMemPool_t /*memPool*/, size_t /*minBytesToKeep*/);
cudaError_t cudaMemPrefetchAsync(const void * /*devPtr*/, size_t /*count*/, cudaMemLocation /*location*/, unsigned int /*flags*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemPrefetchAsync_v12(const void * /*devPtr*/, size_t /*count*/, int /*dstDevice*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemPrefetchBatchAsync(void ** /*dptrs*/, size_t * /*sizes*/, size_t /*count*/, cudaMemLocation * /*prefetchLocs*/, size_t * /*prefetchLocIdxs*/, size_t /*numPrefetchLocs*/, unsigned long long /*flags*/, cudaStream_t /*stream*/);
cudaError_t cudaMemRangeGetAttribute(void * /*data*/, size_t /*dataSize*/, cudaMemRangeAttribute /*attribute*/, const void * /*devPtr*/, size_t /*count*/);
cudaError_t cudaMemRangeGetAttributes(void ** /*data*/, size_t * /*dataSizes*/, cudaMemRangeAttribute * /*attributes*/, size_t /*numAttributes*/, const void * /*devPtr*/, size_t /*count*/);
cudaError_t cudaMemSetMemPool(cudaMemLocation * /*location*/, cudaMemAllocationType /*type*/, cudaMemPool_t /*memPool*/);
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes * /*attributes*/, const void * /*ptr*/);
cudaError_t cudaSetDoubleForHost(double * /*d*/);
cudaError_t cudaGetDriverEntryPoint(const char * /*symbol*/, void ** /*funcPtr*/, unsigned long long /*flags*/, cudaDriverEntryPointQueryResult * /*driverStatus*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaGetDriverEntryPointByVersion(const char * /*symbol*/, void ** /*funcPtr*/, unsigned int /*cudaVersion*/, unsigned long long /*flags*/, cudaDriverEntryPointQueryResult * /*driverStatus*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaGetExportTable(const void ** /*ppExportTable*/, const cudaUUID_t * /*pExportTableId*/);
cudaError_t cudaGetSymbolAddress(void ** /*devPtr*/, const void * /*symbol*/);
cudaError_t cudaGetSymbolSize(size_t * /*size*/, const void * /*symbol*/);
cudaError_t cudaLibraryGetGlobal(void ** /*dptr*/, size_t * /*bytes*/, cudaLibrary_t /*library*/, const char * /*name*/);
cudaError_t cudaLibraryGetManaged(void ** /*dptr*/, size_t * /*bytes*/, cudaLibrary_t /*library*/, const char * /*name*/);
cudaError_t cudaLibraryLoadData(cudaLibrary_t * /*library*/, const void * /*code*/, cudaJitOption * /*jitOptions*/, void ** /*jitOptionsValues*/, unsigned int /*numJitOptions*/, cudaLibraryOption * /*libraryOptions*/, void ** /*libraryOptionValues*/, unsigned int /*numLibraryOptions*/);
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t * /*library*/, const char * /*fileName*/, cudaJitOption * /*jitOptions*/, void ** /*jitOptionsValues*/, unsigned int /*numJitOptions*/, cudaLibraryOption * /*libraryOptions*/, void ** /*libraryOptionValues*/, unsigned int /*numLibraryOptions*/);
cudaError_t cudaLibraryUnload(cudaLibrary_t /*library*/);
cudaError_t cudaDeviceGetStreamPriorityRange(int * /*leastPriority*/, int * /*greatestPriority*/);
cudaError_t cudaEventCreate(cudaEvent_t * /*event*/);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t * /*event*/, unsigned int /*flags*/);
cudaError_t cudaEventDestroy(cudaEvent_t /*event*/);
cudaError_t cudaEventElapsedTime(float * /*ms*/, cudaEvent_t /*start*/, cudaEvent_t /*end*/);
cudaError_t cudaEventQuery(cudaEvent_t /*event*/);
cudaError_t cudaEventRecord(cudaEvent_t /*event*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaEventRecordWithFlags(cudaEvent_t /*event*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0), unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/);
cudaError_t cudaIpcGetEventHandle(cudaIpcEventHandle_t * /*handle*/, cudaEvent_t /*event*/);
cudaError_t cudaIpcOpenEventHandle(cudaEvent_t * /*event*/, cudaIpcEventHandle_t /*handle*/);
cudaError_t cudaStreamAddCallback(cudaStream_t /*stream*/, cudaStreamCallback_t /*callback*/, void * /*userData*/, unsigned int /*flags*/);
cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void * /*devPtr*/, size_t /*length*/ __WARPLOOM_DEFAULT(0), unsigned int /*flags*/ __WARPLOOM_DEFAULT(cudaMemAttachSingle));
cudaError_t cudaStreamCopyAttributes(cudaStream_t /*dst*/, cudaStream_t /*src*/);
cudaError_t cudaStreamCreate(cudaStream_t * /*pStream*/);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t * /*pStream*/, unsigned int /*flags*/);
cudaError_t cudaStreamCreateWithPriority(cudaStream_t * /*pStream*/, unsigned int /*flags*/, int /*priority*/);
cudaError_t cudaStreamDestroy(cudaStream_t /*stream*/);
cudaError_t cudaStreamGetAttribute(cudaStream_t /*hStream*/, cudaLaunchAttributeID /*attr*/, cudaLaunchAttributeValue * /*value_out*/);
cudaError_t cudaStreamGetDevice(cudaStream_t /*hStream*/, int * /*device*/);
cudaError_t cudaStreamGetFlags(cudaStream_t /*hStream*/, unsigned int * /*flags*/);
cudaError_t cudaStreamGetId(cudaStream_t /*hStream*/, unsigned long long * /*streamId*/);
cudaError_t cudaStreamGetPriority(cudaStream_t /*hStream*/, int * /*priority*/);
cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus * /*pCaptureStatus*/);
cudaError_t cudaStreamQuery(cudaStream_t /*stream*/);
cudaError_t cudaStreamSetAttribute(cudaStream_t /*hStream*/, cudaLaunchAttributeID /*attr*/, const cudaLaunchAttributeValue * /*value*/);
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/);
cudaError_t cudaStreamWaitEvent(cudaStream_t /*stream*/, cudaEvent_t /*event*/, unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc * /*desc*/, cudaExtent * /*extent*/, unsigned int * /*flags*/, cudaArray_t /*array*/);
cudaError_t cudaArrayGetMemoryRequirements(cudaArrayMemoryRequirements * /*memoryRequirements*/, cudaArray_t /*array*/, int /*device*/);
cudaError_t cudaArrayGetPlane(cudaArray_t * /*pPlaneArray*/, cudaArray_t /*hArray*/, unsigned int /*planeIdx*/);
cudaError_t cudaArrayGetSparseProperties(cudaArraySparseProperties * /*sparseProperties*/, cudaArray_t /*array*/);
cudaChannelFormatDesc cudaCreateChannelDesc(int /*x*/, int /*y*/, int /*z*/, int /*w*/, cudaChannelFormatKind /*f*/);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t * /*pSurfObject*/, const cudaResourceDesc * /*pResDesc*/);
cudaError_t cudaCreateTextureObject(cudaTextureObject_t * /*pTexObject*/, const cudaResourceDesc * /*pResDesc*/, const cudaTextureDesc * /*pTexDesc*/, const cudaResourceViewDesc * /*pResViewDesc*/);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t /*surfObject*/);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t /*texObject*/);
cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t * /*maxWidthInElements*/, const cudaChannelFormatDesc * /*fmtDesc*/, int /*device*/);
cudaError_t cudaFreeArray(cudaArray_t /*array*/);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t /*mipmappedArray*/);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc * /*desc*/, cudaArray_const_t /*array*/);
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t * /*levelArray*/, cudaMipmappedArray_const_t /*mipmappedArray*/, unsigned int /*level*/);
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc * /*pResDesc*/, cudaSurfaceObject_t /*surfObject*/);
cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc * /*pResDesc*/, cudaTextureObject_t /*texObject*/);
cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc * /*pResViewDesc*/, cudaTextureObject_t /*texObject*/);
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc * /*pTexDesc*/, cudaTextureObject_t /*texObject*/);
cudaError_t cudaMalloc3DArray(cudaArray_t * /*array*/, const cudaChannelFormatDesc * /*desc*/, cudaExtent /*extent*/, unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMallocArray(cudaArray_t * /*array*/, const cudaChannelFormatDesc * /*desc*/, size_t /*width*/, size_t /*height*/ __WARPLOOM_DEFAULT(0), unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t * /*mipmappedArray*/, const cudaChannelFormatDesc * /*desc*/, cudaExtent /*extent*/, unsigned int /*numLevels*/, unsigned int /*flags*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t /*dst*/, size_t /*wOffsetDst*/, size_t /*hOffsetDst*/, cudaArray_const_t /*src*/, size_t /*wOffsetSrc*/, size_t /*hOffsetSrc*/, size_t /*width*/, size_t /*height*/, cudaMemcpyKind /*kind*/ __WARPLOOM_DEFAULT(cudaMemcpyDeviceToDevice));
cudaError_t cudaMemcpy2DFromArray(void * /*dst*/, size_t /*dpitch*/, cudaArray_const_t /*src*/, size_t /*wOffset*/, size_t /*hOffset*/, size_t /*width*/, size_t /*height*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaMemcpy2DFromArrayAsync(void * /*dst*/, size_t /*dpitch*/, cudaArray_const_t /*src*/, size_t /*wOffset*/, size_t /*hOffset*/, size_t /*width*/, size_t /*height*/, cudaMemcpyKind /*kind*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpy2DToArray(cudaArray_t /*dst*/, size_t /*wOffset*/, size_t /*hOffset*/, const void * /*src*/, size_t /*spitch*/, size_t /*width*/, size_t /*height*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t /*dst*/, size_t /*wOffset*/, size_t /*hOffset*/, const void * /*src*/, size_t /*spitch*/, size_t /*width*/, size_t /*height*/, cudaMemcpyKind /*kind*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpyArrayToArray(cudaArray_t /*dst*/, size_t /*wOffsetDst*/, size_t /*hOffsetDst*/, cudaArray_const_t /*src*/, size_t /*wOffsetSrc*/, size_t /*hOffsetSrc*/, size_t /*count*/, cudaMemcpyKind /*kind*/ __WARPLOOM_DEFAULT(cudaMemcpyDeviceToDevice));
cudaError_t cudaMemcpyFromArray(void * /*dst*/, cudaArray_const_t /*src*/, size_t /*wOffset*/, size_t /*hOffset*/, size_t /*count*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaMemcpyFromArrayAsync(void * /*dst*/, cudaArray_const_t /*src*/, size_t /*wOffset*/, size_t /*hOffset*/, size_t /*count*/, cudaMemcpyKind /*kind*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMemcpyToArray(cudaArray_t /*dst*/, size_t /*wOffset*/, size_t /*hOffset*/, const void * /*src*/, size_t /*count*/, cudaMemcpyKind /*kind*/);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t /*dst*/, size_t /*wOffset*/, size_t /*hOffset*/, const void * /*src*/, size_t /*count*/, cudaMemcpyKind /*kind*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0));
cudaError_t cudaMipmappedArrayGetMemoryRequirements(cudaArrayMemoryRequirements * /*memoryRequirements*/, cudaMipmappedArray_t /*mipmap*/, int /*device*/);
cudaError_t cudaMipmappedArrayGetSparseProperties(cudaArraySparseProperties * /*sparseProperties*/, cudaMipmappedArray_t /*mipmap*/);
#ifdef __cplusplus
}
extern "C++" {
cudaError_t cudaGraphAddDependencies(cudaGraph_t /*graph*/, const cudaGraphNode_t * /*from*/, const cudaGraphNode_t * /*to*/, size_t /*numDependencies*/) __asm__("cudaGraphAddDependencies_v12");
cudaError_t cudaGraphAddNode(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, cudaGraphNodeParams * /*nodeParams*/) __asm__("cudaGraphAddNode_v12");
cudaError_t cudaGraphGetEdges(cudaGraph_t /*graph*/, cudaGraphNode_t * /*from*/, cudaGraphNode_t * /*to*/, size_t * /*numEdges*/) __asm__("cudaGraphGetEdges_v12");
cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t /*node*/, cudaGraphNode_t * /*nodes*/, size_t * /*count*/) __asm__("cudaGraphNodeGetDependencies_v12");
cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t /*node*/, cudaGraphNode_t * /*nodes*/, size_t * /*count*/) __asm__("cudaGraphNodeGetDependentNodes_v12");
cudaError_t cudaGraphRemoveDependencies(cudaGraph_t /*graph*/, const cudaGraphNode_t * /*from*/, const cudaGraphNode_t * /*to*/, size_t /*numDependencies*/) __asm__("cudaGraphRemoveDependencies_v12");
cudaError_t cudaStreamGetCaptureInfo(cudaStream_t /*stream*/, cudaStreamCaptureStatus * /*captureStatus_out*/, unsigned long long * /*id_out*/ __WARPLOOM_DEFAULT(0), cudaGraph_t * /*graph_out*/ __WARPLOOM_DEFAULT(0), const cudaGraphNode_t ** /*dependencies_out*/ __WARPLOOM_DEFAULT(0), size_t * /*numDependencies_out*/ __WARPLOOM_DEFAULT(0)) __WARPLOOM_LABEL("cudaStreamGetCaptureInfo_v2", "ptsz");
cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t /*stream*/, cudaGraphNode_t * /*dependencies*/, size_t /*numDependencies*/, unsigned int /*flags*/ __WARPLOOM_DEFAULT(0)) __WARPLOOM_LABEL("cudaStreamUpdateCaptureDependencies_v12", "ptsz");
cudaError_t cudaMemAdvise(const void * /*devPtr*/, size_t /*count*/, cudaMemoryAdvise /*advice*/, int /*device*/) __asm__("cudaMemAdvise_v12");
cudaError_t cudaMemPrefetchAsync(const void * /*devPtr*/, size_t /*count*/, int /*dstDevice*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0)) __WARPLOOM_LABEL("cudaMemPrefetchAsync_v12", "ptsz");
}
#else
cudaError_t __older_cudaGraphAddDependencies_v12(cudaGraph_t /*graph*/, const cudaGraphNode_t * /*from*/, const cudaGraphNode_t * /*to*/, size_t /*numDependencies*/) __asm__("cudaGraphAddDependencies_v12");
#define cudaGraphAddDependencies(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaGraphAddDependencies, cudaGraphAddDependencies, cudaGraphAddDependencies, cudaGraphAddDependencies, cudaGraphAddDependencies, cudaGraphAddDependencies, __older_cudaGraphAddDependencies_v12, cudaGraphAddDependencies, cudaGraphAddDependencies, cudaGraphAddDependencies, 0)(__VA_ARGS__)
cudaError_t __older_cudaGraphAddNode_v12(cudaGraphNode_t * /*pGraphNode*/, cudaGraph_t /*graph*/, const cudaGraphNode_t * /*pDependencies*/, size_t /*numDependencies*/, cudaGraphNodeParams * /*nodeParams*/) __asm__("cudaGraphAddNode_v12");
#define cudaGraphAddNode(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaGraphAddNode, cudaGraphAddNode, cudaGraphAddNode, cudaGraphAddNode, cudaGraphAddNode, __older_cudaGraphAddNode_v12, cudaGraphAddNode, cudaGraphAddNode, cudaGraphAddNode, cudaGraphAddNode, 0)(__VA_ARGS__)
cudaError_t __older_cudaGraphGetEdges_v12(cudaGraph_t /*graph*/, cudaGraphNode_t * /*from*/, cudaGraphNode_t * /*to*/, size_t * /*numEdges*/) __asm__("cudaGraphGetEdges_v12");
#define cudaGraphGetEdges(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaGraphGetEdges, cudaGraphGetEdges, cudaGraphGetEdges, cudaGraphGetEdges, cudaGraphGetEdges, cudaGraphGetEdges, __older_cudaGraphGetEdges_v12, cudaGraphGetEdges, cudaGraphGetEdges, cudaGraphGetEdges, 0)(__VA_ARGS__)
cudaError_t __older_cudaGraphNodeGetDependencies_v12(cudaGraphNode_t /*node*/, cudaGraphNode_t * /*nodes*/, size_t * /*count*/) __asm__("cudaGraphNodeGetDependencies_v12");
#define cudaGraphNodeGetDependencies(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaGraphNodeGetDependencies, cudaGraphNodeGetDependencies, cudaGraphNodeGetDependencies, cudaGraphNodeGetDependencies, cudaGraphNodeGetDependencies, cudaGraphNodeGetDependencies, cudaGraphNodeGetDependencies, __older_cudaGraphNodeGetDependencies_v12, cudaGraphNodeGetDependencies, cudaGraphNodeGetDependencies, 0)(__VA_ARGS__)
cudaError_t __older_cudaGraphNodeGetDependentNodes_v12(cudaGraphNode_t /*node*/, cudaGraphNode_t * /*nodes*/, size_t * /*count*/) __asm__("cudaGraphNodeGetDependentNodes_v12");
#define cudaGraphNodeGetDependentNodes(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes, __older_cudaGraphNodeGetDependentNodes_v12, cudaGraphNodeGetDependentNodes, cudaGraphNodeGetDependentNodes, 0)(__VA_ARGS__)
cudaError_t __older_cudaGraphRemoveDependencies_v12(cudaGraph_t /*graph*/, const cudaGraphNode_t * /*from*/, const cudaGraphNode_t * /*to*/, size_t /*numDependencies*/) __asm__("cudaGraphRemoveDependencies_v12");
#define cudaGraphRemoveDependencies(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaGraphRemoveDependencies, cudaGraphRemoveDependencies, cudaGraphRemoveDependencies, cudaGraphRemoveDependencies, cudaGraphRemoveDependencies, cudaGraphRemoveDependencies, __older_cudaGraphRemoveDependencies_v12, cudaGraphRemoveDependencies, cudaGraphRemoveDependencies, cudaGraphRemoveDependencies, 0)(__VA_ARGS__)
cudaError_t __older_cudaStreamGetCaptureInfo_v2(cudaStream_t /*stream*/, cudaStreamCaptureStatus * /*captureStatus_out*/, unsigned long long * /*id_out*/ __WARPLOOM_DEFAULT(0), cudaGraph_t * /*graph_out*/ __WARPLOOM_DEFAULT(0), const cudaGraphNode_t ** /*dependencies_out*/ __WARPLOOM_DEFAULT(0), size_t * /*numDependencies_out*/ __WARPLOOM_DEFAULT(0)) __WARPLOOM_LABEL("cudaStreamGetCaptureInfo_v2", "ptsz");
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamGetCaptureInfo_ptsz(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo_ptsz, __older_cudaStreamGetCaptureInfo_v2, cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo_ptsz, cudaStreamGetCaptureInfo_ptsz, 0)(__VA_ARGS__)
#endif
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamGetCaptureInfo(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo, __older_cudaStreamGetCaptureInfo_v2, cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo, cudaStreamGetCaptureInfo, 0)(__VA_ARGS__)
#endif
cudaError_t __older_cudaStreamUpdateCaptureDependencies_v12(cudaStream_t /*stream*/, cudaGraphNode_t * /*dependencies*/, size_t /*numDependencies*/, unsigned int /*flags*/ __WARPLOOM_DEFAULT(0)) __WARPLOOM_LABEL("cudaStreamUpdateCaptureDependencies_v12", "ptsz");
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamUpdateCaptureDependencies_ptsz(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies_ptsz, __older_cudaStreamUpdateCaptureDependencies_v12, cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies_ptsz, cudaStreamUpdateCaptureDependencies_ptsz, 0)(__VA_ARGS__)
#endif
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaStreamUpdateCaptureDependencies(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies, __older_cudaStreamUpdateCaptureDependencies_v12, cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies, cudaStreamUpdateCaptureDependencies, 0)(__VA_ARGS__)
#endif
cudaError_t __older_cudaMemPrefetchAsync_v12(const void * /*devPtr*/, size_t /*count*/, int /*dstDevice*/, cudaStream_t /*stream*/ __WARPLOOM_DEFAULT(0)) __WARPLOOM_LABEL("cudaMemPrefetchAsync_v12", "ptsz");
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemPrefetchAsync_ptsz(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync_ptsz, __older_cudaMemPrefetchAsync_v12, cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync_ptsz, cudaMemPrefetchAsync_ptsz, 0)(__VA_ARGS__)
#endif
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define cudaMemPrefetchAsync(...) __WARPLOOM_ELEVENTH(__VA_ARGS__, cudaMemPrefetchAsync, cudaMemPrefetchAsync, cudaMemPrefetchAsync, cudaMemPrefetchAsync, cudaMemPrefetchAsync, cudaMemPrefetchAsync, __older_cudaMemPrefetchAsync_v12, cudaMemPrefetchAsync, cudaMemPrefetchAsync, cudaMemPrefetchAsync, 0)(__VA_ARGS__)
#endif
#endif

#endif
