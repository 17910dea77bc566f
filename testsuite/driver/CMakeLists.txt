add_executable(quoting_test quoting_test.c)
target_link_libraries(quoting_test PRIVATE driver)
add_test(NAME driver/quoting COMMAND quoting_test)
