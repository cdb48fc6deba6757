test_programs += {'name': 'bench/harness', 'dependencies': [bench_harness]}
test_programs += {'name': 'bench/map_file', 'dependencies': [map_file]}
