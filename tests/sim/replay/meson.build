replay_fixture = declare_dependency(
  link_with: static_library('replay-fixture', 'fixture.c', 'ledger.c',
    dependencies: [sim_internal, test_support]))

test_programs += [
  {'name': 'sim/replay/player', 'dependencies': [replay_fixture]},
  {'name': 'sim/replay/damage', 'dependencies': [replay_fixture]},
  {'name': 'sim/replay/recorder', 'dependencies': [replay_fixture]},
  {'name': 'sim/replay/xorshift', 'dependencies': [cc.find_library('m', required: false)]},
]

test_programs += {
  'name': 'sim/replay/corpus',
  'sources': files('fuzz_targets.c'),
  'dependencies': [replay_fixture, playlog_internal],
}
if cc.get_id() == 'clang'
  foreach target : ['replay', 'playlog']
    executable('fuzz-' + target, 'fuzzer.c', 'fuzz_targets.c', 'ledger.c',
      c_args: '-DFUZZ_TARGET=fuzz_' + target,
      link_args: '-fsanitize=fuzzer',
      dependencies: [netcode_internal, playlog_internal],
      build_by_default: false)
  endforeach
endif
