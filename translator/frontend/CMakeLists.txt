find_program(LLVM_CONFIG REQUIRED
  NAMES llvm-config-19 llvm-config-20 llvm-config-21 llvm-config-22 llvm-config-18 llvm-config)
foreach(query includedir libdir version)
  execute_process(COMMAND ${LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
string(REGEX MATCH "^[0-9]+" llvm_major ${llvm_version})
find_library(CLANG_LIBRARY clang-cpp PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)
find_library(LLVM_LIBRARY LLVM PATHS ${llvm_libdir} NO_DEFAULT_PATH REQUIRED)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/omp.h)
file(READ include/omp.h omp_header)
file(CONFIGURE OUTPUT omp_header.inc CONTENT "R\"header(@omp_header@)header\"\n" @ONLY)

add_library(frontend STATIC
  declarations.cpp expressions.cpp flags.c host_macros.cpp parse.cpp recorder.cpp statements.cpp)
target_include_directories(frontend PRIVATE ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(frontend SYSTEM PRIVATE ${llvm_includedir})
target_compile_definitions(frontend PRIVATE CLANG_RESOURCES="${llvm_libdir}/clang/${llvm_major}")
# Clang's headers are slow to compile, and the time is spent inside its library anyway. GCC sees
# null pointers in them that are not there.
target_compile_options(frontend PRIVATE -O1 -g0 -Wno-nonnull $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
target_link_libraries(frontend PRIVATE PkgConfig::GLIB ${CLANG_LIBRARY} ${LLVM_LIBRARY})
