cmake_minimum_required(VERSION 3.10)
project(old LANGUAGES CXX)

find_package(CUDA 13.0 REQUIRED)
cuda_add_executable(count count.cu OPTIONS -DSTEP=2 -gencode arch=compute_35,code=sm_35)

find_package(CUDAToolkit REQUIRED)
add_executable(devices devices.cpp)
target_link_libraries(devices CUDA::cudart_static)
