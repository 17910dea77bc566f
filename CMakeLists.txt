cmake_minimum_required(VERSION 3.20)
project(omp2cuda VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_C_STANDARD 17)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo)
endif()
add_compile_options(-Wall -Wextra -Werror)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0 gio-2.0)
pkg_check_modules(ISL REQUIRED IMPORTED_TARGET isl)
pkg_check_modules(CJSON REQUIRED IMPORTED_TARGET libcjson)

foreach(folder rt config translator rewriters cli testsuite)
  add_subdirectory(${folder})
endforeach()
