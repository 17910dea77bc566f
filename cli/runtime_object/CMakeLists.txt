add_executable(make_group make_group.c)
target_link_libraries(make_group PRIVATE PkgConfig::LIBELF)

# The cache of objects goes by this file's date, so it also follows the headers that they include.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/rt/*.h)
set(object ${CMAKE_BINARY_DIR}/lib/omp2cuda/runtime.o)
add_custom_command(OUTPUT ${object}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/join.sh
    $<TARGET_FILE:omp2cuda_rt> $<TARGET_FILE:make_group> ${object}
  DEPENDS omp2cuda_rt make_group join.sh ${headers} VERBATIM)

add_library(named_device OBJECT ${PROJECT_SOURCE_DIR}/rt/named_device.c)
set_target_properties(named_device PROPERTIES POSITION_INDEPENDENT_CODE ON)
set(check ${CMAKE_BINARY_DIR}/lib/omp2cuda/named_device.o)
add_custom_command(OUTPUT ${check}
  COMMAND objcopy --strip-debug $<TARGET_OBJECTS:named_device> ${check}
  DEPENDS named_device $<TARGET_OBJECTS:named_device> VERBATIM)

add_custom_target(runtime_object DEPENDS ${object} ${check})
