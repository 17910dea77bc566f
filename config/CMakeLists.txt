add_library(config STATIC options.c)
target_include_directories(config PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(config PUBLIC PkgConfig::GLIB)
