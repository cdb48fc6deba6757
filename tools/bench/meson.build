# What `lockstep bench` shares with the project's own benchmarks.
bench_harness_sources = files('faults.c', 'harness/match.c', 'harness/run.c', 'harness/timing.c', 'repair.c')
bench_include = include_directories('.')

tool_sources += files('command.c', 'costs.c', 'report.c')
tool_commands += 'bench'
