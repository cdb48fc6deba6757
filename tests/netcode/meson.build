scene = declare_dependency(
  link_with: static_library('scene', 'ledger.c', 'scene.c',
    dependencies: [netcode_internal, test_support]))

foreach name : [
  'admission', 'desyncs', 'flow', 'joining', 'leaving', 'lobby', 'memory', 'secure', 'turns']
  test_programs += {'name': 'netcode/' + name, 'dependencies': [scene]}
endforeach
test_programs += {'name': 'netcode/soak', 'dependencies': [scene, tug_dependency]}
test_programs += {'name': 'netcode/processes', 'depends': [lockstep_program]}
