test_programs += {
  'name': 'docs/manual',
  'c_args': '-DCOMPILER="@0@"'.format(' '.join(cc.cmd_array())),
  'depends': [lockstep_program],
}
