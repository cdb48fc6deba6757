path_judge = declare_dependency(sources: files('judge.c'),
  include_directories: include_directories('..'),
  dependencies: cc.find_library('m', required: false))
