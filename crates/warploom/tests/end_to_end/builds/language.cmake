cmake_minimum_required(VERSION 3.18)
project(parts LANGUAGES CXX CUDA)
find_package(CUDAToolkit 13.0 REQUIRED)
enable_testing()

add_library(parts STATIC library.cu scale.cu)
add_executable(separate main.cu)
target_link_libraries(separate parts)
set_target_properties(parts separate PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_test(NAME separate COMMAND separate)

add_library(count SHARED count.cu)
target_compile_definitions(count PRIVATE main=count_up)
add_executable(host host.cpp)
target_link_libraries(host count CUDA::cudart CUDA::cuda_driver)
add_test(NAME host COMMAND host)

add_executable(overrun overrun.cu)
add_test(NAME overrun COMMAND overrun)

# A project configures even if one of its targets needs a library that we lack.
add_executable(sparse EXCLUDE_FROM_ALL host.cpp)
target_link_libraries(sparse CUDA::cusparse)
