tool_sources += files('find.c', 'relay.c')
tool_commands += ['find', 'relay']
