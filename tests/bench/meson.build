test_programs += {'name': 'bench/harness', 'dependencies': [bench_harness]}
