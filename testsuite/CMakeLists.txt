file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  get_filename_component(folder ${folder} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# Each lit test is a CTest test. By hand: BUILD/lit -v testsuite/driver
set(LLVM_TEST_TOOLS /usr/lib/llvm-19 CACHE PATH "The LLVM folder with lit and FileCheck")
configure_file(lit.in ${CMAKE_BINARY_DIR}/lit @ONLY)

file(GLOB_RECURSE tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.test)
file(GLOB_RECURSE cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cases/*.c)
list(APPEND tests ${cases})
list(FILTER tests EXCLUDE REGEX "(^|/)Inputs/")
foreach(test ${tests})
  add_test(NAME ${test} COMMAND ${CMAKE_BINARY_DIR}/lit -v ${CMAKE_CURRENT_SOURCE_DIR}/${test})
  set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION "\nUNSUPPORTED: " TIMEOUT 300)
endforeach()
