foreach name : ['codecs', 'history', 'objects', 'snapshots']
  test_programs += {'name': 'sim/timeline/' + name, 'dependencies': [world_harness]}
endforeach

test_programs += {'name': 'sim/timeline/corpus', 'sources': files('fuzz_target.c')}
if cc.get_id() == 'clang'
  executable('fuzz-timeline', 'fuzz_target.c',
    include_directories: include_directories('../..'),
    link_args: '-fsanitize=fuzzer',
    dependencies: sim_internal,
    build_by_default: false)
endif
