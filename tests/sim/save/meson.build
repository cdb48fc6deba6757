test_programs += [
  {'name': 'sim/save/saves',
   'sources': files('fixture.c', 'saving.c'),
   'dependencies': [replay_fixture]},
]
