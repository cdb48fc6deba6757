sim_sources += files('contacts.c', 'errand.c', 'formation.c', 'journey.c', 'march.c', 'movement.c',
  'neighbours.c', 'orders.c', 'planner.c', 'queries.c', 'state.c')
