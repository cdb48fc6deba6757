foreach name : ['cache', 'paths', 'queries']
  test_programs += {'name': 'sim/nav/' + name, 'sources': [files('field.c'), rts_sandbox],
    'dependencies': [path_judge]}
endforeach
