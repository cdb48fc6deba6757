bench_sources += script_stage + files('lua.c', 'resting.c', 'speed.c')
bench_sources += embed_script.process(
  'actors.lua', 'actors.mn', 'fib.lua', 'fib.mn', 'loop.lua', 'loop.mn')
bench_names += ['script', 'script_resting']
