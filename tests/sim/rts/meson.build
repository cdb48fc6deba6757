rts_sandbox = files('sandbox.c')
foreach name : ['grid', 'kernels', 'routes', 'selection', 'shadows', 'sort', 'terrain', 'units', 'vision']
  test_programs += {'name': 'sim/rts/' + name, 'sources': rts_sandbox}
endforeach
foreach name : ['crowd', 'traffic']
  test_programs += {'name': 'sim/rts/' + name, 'sources': [rts_sandbox, files('field.c')]}
endforeach
