netcode_sources += files(
  'arena.c', 'faults.c', 'schedule.c', 'soak.c', 'witness.c')
