view_rig_dependency = declare_dependency(
  link_with: static_library('view-rig', view_rig, dependencies: netcode_internal),
  include_directories: include_directories('../../bench/view'))
test_programs += {'name': 'view/delta'}
foreach name : ['guards', 'play', 'seats', 'with_match']
  test_programs += {'name': 'view/' + name, 'dependencies': [view_rig_dependency]}
endforeach
