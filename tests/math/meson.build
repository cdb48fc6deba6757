test_programs += [{'name': 'math/arithmetic'}, {'name': 'math/random'}, {'name': 'math/vector'}]

mpfr = dependency('mpfr', required: get_option('tests'))
if mpfr.found()
  test_programs += [
    {'name': 'math/functions', 'dependencies': [mpfr]},
    {'name': 'math/tables', 'dependencies': [mpfr]},
  ]
endif
