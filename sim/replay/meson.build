sim_sources += files('../base/compress.c')
