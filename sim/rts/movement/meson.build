sim_sources += files('errand.c', 'formation.c', 'journey.c', 'march.c', 'movement.c', 'orders.c',
  'planner.c', 'queries.c', 'state.c', 'stepping.c')
