# A stand-in for CUDA: put this build folder first on PATH for nvcc, and on LD_LIBRARY_PATH for the
# driver.
set(double_home ${CMAKE_BINARY_DIR}/cuda-double)

add_library(cuda_double MODULE driver.c memory.c module.c stream.c threads.c)
set_target_properties(cuda_double PROPERTIES
  OUTPUT_NAME cuda
  SUFFIX .so.1
  LIBRARY_OUTPUT_DIRECTORY ${double_home}
  C_VISIBILITY_PRESET hidden)
target_include_directories(cuda_double PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(cuda_double PRIVATE _GNU_SOURCE)
target_compile_options(cuda_double PRIVATE -O2)

configure_file(nvcc.in ${double_home}/nvcc @ONLY)
