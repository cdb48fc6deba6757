foreach name : ['codecs', 'history', 'objects', 'snapshots']
  test_programs += {'name': 'timeline/' + name, 'dependencies': [world_harness]}
endforeach

broken_games = shared_module('broken-games', 'broken_games.c',
  name_prefix: '', name_suffix: 'so', include_directories: sim_public)
example_names = ''
foreach game : example_games
  example_names += '"@0@",'.format(game['name'])
endforeach

# It loads a game's shared object, so it exports the library as the program does.
whole_library = declare_dependency(link_whole: sim_objects, link_args: '-rdynamic')
test_programs += {
  'name': 'timeline/check',
  'dependencies': [world_harness, cli_internal, whole_library],
  'c_args': ['-DEXAMPLES=' + example_names],
  'depends': [lockstep_program, broken_games],
}

test_programs += {'name': 'timeline/corpus', 'sources': files('fuzz_target.c')}
if cc.get_id() == 'clang'
  executable('fuzz-timeline', 'fuzz_target.c',
    include_directories: include_directories('..'),
    link_args: '-fsanitize=fuzzer',
    dependencies: sim_internal,
    build_by_default: false)
endif
