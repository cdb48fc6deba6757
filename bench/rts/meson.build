bench_names += ['rts_crowd', 'rts_skirmish']
bench_sources += files('crowd.c', 'skirmish.c')
bench_dependencies += skirmish_dependency
