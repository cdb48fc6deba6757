replay_fixture = declare_dependency(
  link_with: static_library('replay-fixture', 'fixture.c', 'ledger.c',
    dependencies: [sim_internal, test_support]))

# Neither links the library.
replay_plugins = [
  shared_module('ledger', 'ledger.c', include_directories: sim_public, name_prefix: ''),
  shared_module('gameless', 'ledger.c',
    c_args: '-Dls_exported_game=misnamed_game', include_directories: sim_public, name_prefix: ''),
]

test_programs += [
  {'name': 'replay/player', 'dependencies': [replay_fixture]},
  {'name': 'replay/damage', 'dependencies': [replay_fixture]},
  {'name': 'replay/recorder', 'dependencies': [replay_fixture]},
  {'name': 'replay/xorshift', 'dependencies': [cc.find_library('m', required: false)]},
  {
    'name': 'replay/playlog',
    'dependencies': [replay_fixture, playlog_internal],
    'depends': [lockstep_program],
  },
  {
    'name': 'replay/commands',
    'dependencies': [replay_fixture],
    'depends': [lockstep_program, replay_plugins],
  },
]

test_programs += {
  'name': 'replay/corpus',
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

if (is_variable('skirmish_window') and find_program('Xvfb', required: false).found()
    and find_program('xdotool', required: false).found())
  test_programs += {'name': 'replay/viewer', 'depends': [lockstep_program, skirmish_window]}
endif
