movement_arena = declare_dependency(
  link_with: static_library('movement-arena', 'arena.c', 'bedlam.c', 'fingerprint.c', 'play.c',
    'scenes.c', rts_sandbox, dependencies: [netcode_internal, test_support]),
  dependencies: cc.find_library('m', required: false))
foreach name : ['orders', 'queries', 'scenes', 'state']
  test_programs += {'name': 'sim/movement/' + name, 'dependencies': [movement_arena]}
endforeach
