# Each folder adds its files, and the names of its subcommands: NAME defines `NAME_command`.
tool_sources = []
tool_commands = []
tool_dependencies = []

subdir('play')
subdir('lan')
subdir('check')
subdir('replay')
subdir('script')
subdir('cli')
