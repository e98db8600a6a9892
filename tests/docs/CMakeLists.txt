# The manual's snippets only have to compile and link. The usage tests run.
yoke_add_test(docs_test)
add_dependencies(docs_test fake_cuda)
yoke_run_test(NAME docs.fake DRIVER fake COMMAND docs_test --gtest_filter=-*OnOpenCl*:KernelUsage.*)
yoke_run_test(NAME docs.pocl DRIVER pocl COMMAND docs_test --gtest_filter=-CudaUsage.*)
yoke_run_test(NAME docs.cuda DRIVER cuda COMMAND docs_test --gtest_filter=-*OnOpenCl*)
