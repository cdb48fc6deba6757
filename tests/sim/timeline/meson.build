foreach name : ['codecs', 'history', 'objects', 'snapshots']
  test_programs += {'name': 'sim/timeline/' + name, 'dependencies': [world_harness]}
endforeach
