broken_games = shared_module('broken-games', 'broken_games.c',
  name_prefix: '', name_suffix: 'so', include_directories: sim_public)
example_names = ''
foreach game : example_games
  example_names += '"@0@",'.format(game['name'])
endforeach

# It loads a game's shared object, so it exports the library as the program does.
whole_library = declare_dependency(link_whole: sim_objects, link_args: '-rdynamic')
test_programs += {
  'name': 'tools/check/check',
  'dependencies': [world_harness, cli_internal, whole_library],
  'c_args': ['-DEXAMPLES=' + example_names],
  'depends': [lockstep_program, broken_games],
}
