file(GLOB cli_sources CONFIGURE_DEPENDS *.c)
find_package(Threads REQUIRED)

add_executable(omp2cuda ${cli_sources})
set_target_properties(omp2cuda PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
target_compile_definitions(omp2cuda PRIVATE _GNU_SOURCE OMP2CUDA_VERSION="${PROJECT_VERSION}")
target_link_libraries(omp2cuda PRIVATE
  rewriters translator config PkgConfig::GLIB PkgConfig::CJSON PkgConfig::LIBELF Threads::Threads)
add_custom_command(TARGET omp2cuda POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink omp2cuda ${CMAKE_BINARY_DIR}/bin/omp2cuda-cc)

add_subdirectory(runtime_object)
add_dependencies(omp2cuda runtime_object)

# The program finds lib/omp2cuda relative to itself.
install(TARGETS omp2cuda DESTINATION bin)
install(FILES ${CMAKE_BINARY_DIR}/bin/omp2cuda-cc DESTINATION bin)
install(DIRECTORY ${CMAKE_BINARY_DIR}/lib/omp2cuda DESTINATION lib)
