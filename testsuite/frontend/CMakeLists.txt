add_executable(frontend_checks editor_test.c link_test.c main.c parse_test.c)
target_link_libraries(frontend_checks PRIVATE rewriters translator)

foreach(group parse link editor)
  add_test(NAME frontend/${group}
    COMMAND frontend_checks --seed=R02S00000001000000020000000300000004 -p /${group})
  set_tests_properties(frontend/${group} PROPERTIES FAIL_REGULAR_EXPRESSION "1\\.\\.0\n")
endforeach()
