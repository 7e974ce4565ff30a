# BG_VALGRIND_FEATURES(CPPFLAGS): what differs between Valgrind's releases, found from its headers.
# A graft runs this in Valgrind's own configure, so it needs nothing else of ours.
AC_DEFUN([BG_VALGRIND_FEATURES], [
bg_save_CPPFLAGS=$CPPFLAGS
CPPFLAGS="$CPPFLAGS $1"
AC_CHECK_DECLS([Iop_Clz64], [], [], [[#include "libvex_ir.h"]])
CPPFLAGS=$bg_save_CPPFLAGS
])
