limits_support = declare_dependency(
  link_with: static_library('limits-support', 'caps.c', 'forge.c',
    dependencies: [sim_internal, test_support]))

test_programs += [
  {'name': 'limits/worlds', 'dependencies': [limits_support, world_harness]},
  {'name': 'limits/files', 'dependencies': [limits_support, world_harness]},
  {'name': 'limits/scripts', 'dependencies': [limits_support]},
  {'name': 'limits/matches', 'dependencies': [limits_support, scene]},
  {'name': 'limits/views', 'dependencies': [limits_support, view_rig_dependency]},
  {
    'name': 'limits/program',
    'dependencies': [limits_support, tug_dependency],
    'depends': [lockstep_program],
  },
]
