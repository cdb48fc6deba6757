sim_sources += files(
  'aside.c', 'bundle.c', 'effects.c', 'event_codec.c', 'faults.c', 'game.c', 'history.c',
  'objects.c', 'run.c', 'setup_codec.c', 'snapshot.c', 'timeline.c', 'transfer.c')
