view_rig_dependency = declare_dependency(
  link_with: static_library('view-rig', view_rig, dependencies: netcode_internal),
  include_directories: include_directories('../../bench/view'))
test_programs += {'name': 'view/delta'}
foreach name : ['guards', 'play', 'seats', 'with_match']
  test_programs += {'name': 'view/' + name, 'dependencies': [view_rig_dependency]}
endforeach
test_programs += {'name': 'view/santa', 'dependencies': [santa_dependency, view_rig_dependency]}
if (is_variable('santa_window') and find_program('Xvfb', required: false).found()
    and find_program('xdotool', required: false).found())
  test_programs += {'name': 'view/santa_window', 'depends': [santa_window, lockstep_program]}
  test_programs += {'name': 'view/fog_window', 'depends': [skirmish_window]}
endif
test_programs += {
  'name': 'view/fog',
  'sources': skirmish_views,
  'dependencies': [skirmish_dependency, view_rig_dependency],
}
