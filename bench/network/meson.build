bench_sources += files('bout.c', 'content.c', 'games.c', 'late_join.c', 'links.c', 'prediction.c', 'repair.c', 'stalls.c', 'traffic.c')
bench_names += ['traffic', 'stalls', 'stalls_late_join', 'links', 'content', 'desync_network', 'prediction_network']
bench_dependencies += declare_dependency(
  compile_args: '-DLOCKSTEP_PATH="@0@"'.format(lockstep_program.full_path()),
  dependencies: dependency('threads'))
