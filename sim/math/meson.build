sim_sources += files('angle.c', 'exponential.c', 'float.c', 'random.c', 'root.c', 'tables.c',
  'twins.c', 'vector.c')
