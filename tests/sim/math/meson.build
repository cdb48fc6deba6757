test_programs += [{'name': 'sim/math/arithmetic'}, {'name': 'sim/math/random'}, {'name': 'sim/math/vector'}]

mpfr = dependency('mpfr', required: get_option('tests'))
if mpfr.found()
  test_programs += [
    {'name': 'sim/math/functions', 'dependencies': [mpfr]},
    {'name': 'sim/math/tables', 'dependencies': [mpfr]},
  ]
endif
