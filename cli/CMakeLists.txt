file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
find_package(Threads REQUIRED)

add_library(driver STATIC ${sources})
target_compile_definitions(driver PUBLIC _GNU_SOURCE OMP2CUDA_VERSION="${PROJECT_VERSION}")
target_link_libraries(driver PUBLIC
  rewriters translator config PkgConfig::CJSON PkgConfig::LIBELF Threads::Threads)

add_executable(omp2cuda main.c)
set_target_properties(omp2cuda PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
target_link_libraries(omp2cuda PRIVATE driver)
add_custom_command(TARGET omp2cuda POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink omp2cuda ${CMAKE_BINARY_DIR}/bin/omp2cuda-cc)

add_subdirectory(runtime_object)
add_dependencies(omp2cuda runtime_object)

# The program finds lib/omp2cuda relative to itself.
install(TARGETS omp2cuda DESTINATION bin)
install(FILES ${CMAKE_BINARY_DIR}/bin/omp2cuda-cc DESTINATION bin)
install(DIRECTORY ${CMAKE_BINARY_DIR}/lib/omp2cuda DESTINATION lib)
