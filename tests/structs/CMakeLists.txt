yoke_add_test(structs_test)
yoke_run_test(NAME structs COMMAND structs_test)
