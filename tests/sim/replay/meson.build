replay_fixture = declare_dependency(
  link_with: static_library('replay-fixture', 'fixture.c', 'ledger.c',
    dependencies: [sim_internal, test_support]))

test_programs += [
  {'name': 'sim/replay/player', 'dependencies': [replay_fixture]},
  {'name': 'sim/replay/damage', 'dependencies': [replay_fixture]},
  {'name': 'sim/replay/recorder', 'dependencies': [replay_fixture]},
  {'name': 'sim/replay/xorshift', 'dependencies': [cc.find_library('m', required: false)]},
]
