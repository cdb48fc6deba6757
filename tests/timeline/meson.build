foreach name : ['history']
  test_programs += {'name': 'timeline/' + name, 'sources': files('harness.c')}
endforeach
