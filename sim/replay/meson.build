sim_sources += files(
  '../base/compress.c',
  'allowance.c',
  'cache.c',
  'content.c',
  'format.c',
  'note.c',
  'playhead.c',
  'reader.c',
  'recorder.c',
  'replay.c',
  'save.c',
  'spool.c',
  'thread.c',
  'verify.c',
  'writer.c',
  'xorshift.c',
)
sim_dependencies += dependency('threads')
