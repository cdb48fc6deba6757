fuzz_library = declare_dependency(
  link_with: static_library('fuzz-targets',
    'corpus.c', 'impostor.c', 'promises.c', 'stage.c', 'steps.c', 'strict_game.c',
    'targets/authority.c', 'targets/delta.c', 'targets/discovery.c', 'targets/handshake.c',
    'targets/content.c', 'targets/map.c', 'targets/save.c',
    'targets/playback.c', 'targets/playlog.c', 'targets/replay.c', 'targets/script.c',
    'targets/roster.c',
    'targets/selector.c', '../tools/replay/census.c',
    'targets/small.c', 'targets/snapshot.c', 'targets/switchboard.c', 'targets/transport.c',
    'targets/trace.c', 'targets/tunnel.c', 'targets/viewer.c',
    '../../tools/play/passphrase.c', script_stage,
    include_directories: cli_include,
    dependencies: [netcode_internal, test_support, playlog_internal, view_rig_dependency, map_file,
      inspect_internal, cli_internal]),
  dependencies: [playlog_internal, replay_fixture, realm, view_rig_dependency])
fuzz_mocked = declare_dependency(sources: files('mock_network.c'), dependencies: fuzz_library)

# For each target, its mutator and what it is linked with.
fuzzers = {
  'playback': ['mutate_recording', fuzz_library],
  'discovery': ['mutate_steps', fuzz_mocked],
  'tunnel': ['mutate_steps', fuzz_mocked],
  'small': ['', fuzz_mocked],
}
foreach name : ['transport', 'handshake', 'content', 'switchboard', 'delta', 'viewer', 'authority']
  fuzzers += {name: ['mutate_steps', fuzz_library]}
endforeach
foreach name : ['snapshot', 'replay', 'save', 'playlog', 'source', 'image', 'map', 'roster', 'trace',
  'selector']
  fuzzers += {name: ['', fuzz_library]}
endforeach
test_programs += [
  {'name': 'fuzz/corpus', 'dependencies': [fuzz_library]},
  {'name': 'fuzz/mocked_corpus', 'dependencies': [fuzz_mocked]},
  {'name': 'fuzz/playback', 'dependencies': [fuzz_library]},
]

if cc.has_link_argument('-Wl,--wrap=ls_link_post')
  fuzz_rogue = declare_dependency(
    sources: files('edit.c', 'targets/rogue.c'),
    link_args: '-Wl,--wrap=ls_link_post',
    dependencies: fuzz_library)
  fuzzers += {'rogue': ['mutate_acts', fuzz_rogue]}
  test_programs += {'name': 'fuzz/rogue', 'dependencies': [fuzz_rogue]}
endif

if cc.get_id() == 'clang'
  foreach name, parts : fuzzers
    executable('fuzz-' + name, 'entry.c',
      c_args: ['-DFUZZ_TARGET=fuzz_' + name] + (parts[0] != '' ? ['-DFUZZ_MUTATOR=' + parts[0]] : []),
      link_args: '-fsanitize=fuzzer',
      dependencies: [parts[1], netcode_internal, test_support],
      build_by_default: false)
  endforeach
endif
