netcode_sources += files(
  'arena.c', 'faults.c', 'schedule.c', 'soak.c', 'witness.c')
netcode_sources += files('viewers.c')
