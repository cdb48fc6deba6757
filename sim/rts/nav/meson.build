sim_sources += files('cache.c', 'goal.c', 'graph.c', 'ground.c', 'lines.c', 'mirror.c', 'paths.c',
  'room.c', 'shortcut.c', 'search.c', 'sector.c', 'tighten.c')
