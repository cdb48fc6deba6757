sim_sources += files('avx2.c', 'contacts.c', 'neon.c', 'portable.c')
