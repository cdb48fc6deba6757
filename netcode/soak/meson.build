netcode_sources += files(
  'arena.c', 'attendance.c', 'choice.c', 'excuses.c', 'faults.c', 'growth.c', 'machines.c', 'probe.c', 'progress.c',
  'referee.c', 'resumption.c', 'schedule.c', 'soak.c', 'storm.c', 'verdict.c', 'viewers.c', 'witness.c')
