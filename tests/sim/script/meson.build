script_rig = declare_dependency(
  link_with: static_library('script-rig', 'rig.c', script_stage,
    include_directories: cli_include,
    dependencies: [sim_internal, test_support]),
  include_directories: cli_include)

foreach name : ['cases', 'diagnostics', 'embedding', 'expressions', 'image', 'language', 'state']
  test_programs += {'name': 'sim/script/' + name, 'dependencies': [script_rig]}
endforeach
