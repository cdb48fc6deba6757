test_programs += [
  {'name': 'tools/options', 'dependencies': [cli_internal]},
  {'name': 'tools/writers', 'dependencies': [cli_internal]},
  {'name': 'tools/program', 'depends': [lockstep_program]},
  {'name': 'tools/harness', 'dependencies': [bench_harness]},
]
