economy_library = static_library('economy-game', 'game.c', 'land.c', 'orders.c',
  include_directories: sim_public,
  pic: true)
example_games += {'name': 'economy', 'library': economy_library}
economy_dependency = declare_dependency(
  link_with: [economy_library, sim_objects],
  include_directories: [include_directories('..'), sim_public])
