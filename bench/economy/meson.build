bench_names += 'economy'
bench_sources += files('match.c')
bench_dependencies += economy_dependency
if recast.found()
  bench_names += 'economy_crowd'
  bench_sources += files('crowd.c', 'detour_crowd.cpp')
endif
