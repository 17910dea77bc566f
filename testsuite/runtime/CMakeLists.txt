find_package(OpenMP REQUIRED COMPONENTS C)
set(double_home ${CMAKE_BINARY_DIR}/cuda-double)
set(fatbin ${CMAKE_CURRENT_BINARY_DIR}/kernels.fatbin)

add_custom_command(OUTPUT ${fatbin}
  COMMAND ${double_home}/nvcc -fatbin -o ${fatbin} ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu
  DEPENDS kernels.cu ${double_home}/nvcc ../cuda-double/builtins.cuh ../cuda-double/machine.h
  VERBATIM)

add_library(runtime_checks OBJECT
  auto_test.c cache_test.c failure_test.c grid_test.c interposed_test.c launches.c main.c model_test.c
  movement_test.c ranges_test.c reach_test.c settings_test.c threads_test.c ${fatbin})
target_include_directories(runtime_checks PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(runtime_checks PRIVATE
  _GNU_SOURCE CUDA_IMAGE="${fatbin}" OPENCL_SOURCE="${CMAKE_CURRENT_SOURCE_DIR}/kernels.cl")
target_link_libraries(runtime_checks PUBLIC
  omp2cuda_rt OpenMP::OpenMP_C PkgConfig::GLIB PkgConfig::CJSON)
add_dependencies(runtime_checks cuda_double)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rt/wrap.txt)
file(STRINGS ${PROJECT_SOURCE_DIR}/rt/wrap.txt wrap_options)
list(TRANSFORM wrap_options REPLACE "^(.+)$" "-Wl,--wrap=\\1,-u,__wrap_\\1")

# The same checks, linked in each way that the runtime can be.
foreach(link wrapped foreign interposed unwrapped)
  add_executable(runtime_${link})
  target_link_libraries(runtime_${link} PRIVATE runtime_checks)
endforeach()
target_link_options(runtime_wrapped PRIVATE ${wrap_options})
set(foreign_options ${wrap_options} -Wl,--defsym=omp2cuda_has_foreign_code=omp2cuda_is_resident)
target_link_options(runtime_foreign PRIVATE ${foreign_options})
target_link_options(runtime_interposed PRIVATE ${foreign_options}
  -Wl,-u,omp2cuda_free,--defsym=free=omp2cuda_free,--defsym=realloc=omp2cuda_realloc)

# A library and the program that uses it each embed the runtime.
add_library(runtime_embedder SHARED embedder.c)
add_executable(runtime_embedded embedded_test.c)
foreach(target runtime_embedder runtime_embedded)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE omp2cuda_rt OpenMP::OpenMP_C)
endforeach()
target_link_libraries(runtime_embedded PRIVATE runtime_embedder)
add_test(NAME runtime/embedded COMMAND runtime_embedded)
set_tests_properties(runtime/embedded PROPERTIES
  ENVIRONMENT "OMP2CUDA_DEVICE=cpu;OMP2CUDA_STATS=/dev/stdout"
  PASS_REGULAR_EXPRESSION "program\\.c[^[]*library\\.c"
  FAIL_REGULAR_EXPRESSION "regions.*regions")

function(add_runtime_tests link device)
  set(environment OMP2CUDA_DEVICE=${device} LD_LIBRARY_PATH=${double_home} OMP_NUM_THREADS=4
    OMP_WAIT_POLICY=passive XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
  foreach(group ${ARGN})
    set(name runtime/${group}/${device}/${link})
    add_test(NAME ${name} COMMAND runtime_${link} --seed=R02S00000001000000020000000300000004 -p /${group})
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT "${environment}" TIMEOUT 300 FAIL_REGULAR_EXPRESSION "1\\.\\.0\n")
  endforeach()
endfunction()

add_runtime_tests(wrapped original ranges grid)
add_runtime_tests(wrapped cuda model movement reach threads failure settings auto)
add_runtime_tests(wrapped opencl model movement reach threads cache)
add_runtime_tests(foreign cuda model untrusted)
add_runtime_tests(interposed cuda model reach interposed)
add_runtime_tests(interposed opencl interposed)
add_runtime_tests(unwrapped cuda model untrusted)
