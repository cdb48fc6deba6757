script_rig = declare_dependency(
  link_with: static_library('script-rig', 'rig.c', 'fuzz/targets.c', script_stage,
    include_directories: cli_include,
    dependencies: [sim_internal, test_support]),
  include_directories: cli_include)

foreach name : ['cases', 'diagnostics', 'embedding', 'expressions', 'fuzz', 'image', 'language', 'state']
  test_programs += {'name': 'sim/script/' + name, 'dependencies': [script_rig]}
endforeach

# Built by fuzz/run.
foreach target : ['source', 'image']
  executable('fuzz_' + target, 'fuzz/entry.c',
    c_args: '-DFUZZ_TARGET=fuzz_' + target,
    link_args: '-fsanitize=fuzzer',
    dependencies: [script_rig, sim_internal],
    build_by_default: false)
endforeach
