set(runtime_home ${CMAKE_BINARY_DIR}/lib/omp2cuda)
file(GLOB runtime_sources CONFIGURE_DEPENDS *.c)
file(GLOB runtime_files CONFIGURE_DEPENDS *.c *.h wrap.txt)

add_library(omp2cuda_rt STATIC ${runtime_sources})
set_target_properties(omp2cuda_rt PROPERTIES
  OUTPUT_NAME omp2cuda
  ARCHIVE_OUTPUT_DIRECTORY ${runtime_home}
  POSITION_INDEPENDENT_CODE ON)
# Users' programs link this archive, so it is optimised in every kind of build. Without a PLT,
# a wrapped call takes no more jumps than a plain one.
target_compile_options(omp2cuda_rt PRIVATE -O2 -fno-plt)

# "omp2cuda translate" hands out the sources.
foreach(file ${runtime_files})
  get_filename_component(name ${file} NAME)
  add_custom_command(OUTPUT ${runtime_home}/rt/${name}
    COMMAND ${CMAKE_COMMAND} -E copy ${file} ${runtime_home}/rt/${name}
    DEPENDS ${file} VERBATIM)
  list(APPEND runtime_copies ${runtime_home}/rt/${name})
endforeach()
add_custom_target(omp2cuda_rt_sources DEPENDS ${runtime_copies})
add_dependencies(omp2cuda_rt omp2cuda_rt_sources)
