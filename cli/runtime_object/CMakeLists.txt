add_executable(make_group make_group.c)
target_link_libraries(make_group PRIVATE PkgConfig::LIBELF)

set(object ${CMAKE_BINARY_DIR}/lib/omp2cuda/runtime.o)
add_custom_command(OUTPUT ${object}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/join.sh
    $<TARGET_FILE:omp2cuda_rt> $<TARGET_FILE:make_group> ${object}
  DEPENDS omp2cuda_rt make_group join.sh VERBATIM)
add_custom_target(runtime_object DEPENDS ${object})
