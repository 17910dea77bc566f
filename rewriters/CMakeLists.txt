# The preludes are compiled in as lists of bytes.
foreach(prelude prelude.cu prelude.cl complex.prelude memory.prelude)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS print/${prelude})
  file(READ print/${prelude} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  file(CONFIGURE OUTPUT ${prelude}.inc CONTENT "${bytes}")
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(rewriters STATIC ${sources})
target_include_directories(rewriters PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(rewriters PUBLIC translator m)
