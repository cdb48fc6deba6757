# No check of its header: Meson would remember one as missing after ./run has installed it.
fixmath = cc.find_library('libfixmath', required: get_option('benchmarks'))
if fixmath.found()
  bench_names += 'math'
  bench_sources += files('math.c')
  bench_dependencies += fixmath
endif
