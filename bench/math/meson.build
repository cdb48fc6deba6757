fixmath = cc.find_library('libfixmath', has_headers: 'libfixmath/fix16.h',
  required: get_option('benchmarks'))
if fixmath.found()
  bench_names += 'math'
  bench_sources += files('math.c')
  bench_dependencies += fixmath
endif
