realm = declare_dependency(
  link_with: static_library('realm', 'realm.c', dependencies: sim_internal))

test_programs += {'name': 'sim/save/saves',
  'sources': files('files.c', 'fixture.c', 'parts.c', 'patches.c', 'saving.c'),
  'dependencies': [replay_fixture, realm]}
