cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# Each folder adds dictionaries to test_programs. 'name' is FOLDER/NAME, built from
# FOLDER/test_NAME.c. Optional keys: 'sources', 'dependencies', 'depends', 'c_args', 'args'.
test_programs = []

subdir('support')
subdir('base')
subdir('math')
subdir('world')
subdir('timeline')
subdir('replay')
subdir('script')
subdir('rts')
subdir('netcode')
subdir('lan')
subdir('smooth')
subdir('view')
subdir('fuzz')
subdir('examples')
subdir('tools')

foreach program : test_programs
  parts = program['name'].split('/')
  test(parts[1],
    executable('_'.join(['test'] + parts),
      parts[0] / 'test_' + parts[1] + '.c', program.get('sources', []),
      c_args: program.get('c_args', []),
      dependencies: [netcode_internal, test_support] + program.get('dependencies', [])),
    suite: parts[0],
    args: program.get('args', []),
    depends: program.get('depends', []),
    timeout: 300)
endforeach
