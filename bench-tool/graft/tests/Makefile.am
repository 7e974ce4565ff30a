include $(top_srcdir)/Makefile.tool-tests.am

dist_noinst_SCRIPTS = filter_stderr
EXTRA_DIST = \
	counts.stderr.exp counts.vgtest \
	misuse.stderr.exp misuse.vgtest \
	option.stderr.exp option.vgtest

check_PROGRAMS = counts misuse
AM_CPPFLAGS += -I$(top_srcdir)/benchgrind/include
AM_CFLAGS += $(AM_FLAG_M3264_PRI)
