rts_sandbox = files('sandbox.c')
foreach name : ['crowd', 'grid', 'kernels', 'routes', 'selection', 'sort', 'terrain', 'units', 'vision']
  test_programs += {'name': 'sim/rts/' + name, 'sources': rts_sandbox}
endforeach
