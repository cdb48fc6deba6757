scenario_library = static_library('scenario-game',
  'game.c', 'natives.c', embed_script.process('raiders.mn'),
  include_directories: [include_directories('..'), sim_public],
  link_with: skirmish_library,
  pic: true)
example_games += {'name': 'scenario', 'library': scenario_library}
scenario_dependency = declare_dependency(link_with: scenario_library, dependencies: skirmish_dependency)
