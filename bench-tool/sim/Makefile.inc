# The freestanding simulation, which the tool and the native tests both build.
sim_sources =
sim_sources += \
	%D%/account.c \
	%D%/account.h \
	%D%/block_map.c \
	%D%/block_map.h \
	%D%/cache.c \
	%D%/cache.h \
	%D%/call_tree.c \
	%D%/call_tree.h \
	%D%/hierarchy.c \
	%D%/hierarchy.h \
	%D%/hierarchy_avx2.c \
	%D%/hierarchy_passes.h \
	%D%/layout.c \
	%D%/layout.h \
	%D%/ledger.c \
	%D%/ledger.h \
	%D%/map.c \
	%D%/map.h \
	%D%/metrics.c \
	%D%/metrics.h \
	%D%/placement.c \
	%D%/placement.h \
	%D%/pool.c \
	%D%/pool.h \
	%D%/program.c \
	%D%/program.h \
	%D%/resident.c \
	%D%/resident.h \
	%D%/resident_pass.h \
	%D%/settings.c \
	%D%/settings.h \
	%D%/simulator.c \
	%D%/simulator.h \
	%D%/stream.h \
	%D%/trace.h \
	%D%/unit.h \
	%D%/unit_list.c \
	%D%/unit_list.h

include %D%/cpu/Makefile.inc
