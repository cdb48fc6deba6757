movement_arena = static_library('movement-arena', 'arena.c', 'play.c', 'scenes.c',
  dependencies: [netcode_internal, test_support])
foreach name : ['scenes']
  test_programs += {'name': 'sim/movement/' + name,
    'dependencies': [declare_dependency(link_with: movement_arena)]}
endforeach
