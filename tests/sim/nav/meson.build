foreach name : ['paths']
  test_programs += {'name': 'sim/nav/' + name, 'sources': files('field.c'), 'dependencies': path_judge}
endforeach
