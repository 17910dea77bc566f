add_subdirectory(frontend)

file(GLOB sources CONFIGURE_DEPENDS ir/*.c analysis/*.c)
add_library(translator STATIC ${sources})
target_include_directories(translator PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(translator PUBLIC frontend PkgConfig::GLIB PkgConfig::ISL)
# The front end builds its nodes with ir/build.c.
target_link_libraries(frontend INTERFACE translator)
