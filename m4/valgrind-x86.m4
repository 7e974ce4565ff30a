# BG_VALGRIND_X86(LIBDIR): whether, and how, to build a second tool for 32-bit x86 programs.
AC_DEFUN([BG_VALGRIND_X86], [
AC_ARG_ENABLE([x86],
  [AS_HELP_STRING([--enable-x86], [on amd64, also measure 32-bit programs (default: where possible)])],
  [], [enable_x86=auto])
X86_CFLAGS="-m32 -mstackrealign -fno-pie"
X86_CPPFLAGS="-isystem $VALGRIND_INCLUDEDIR -DVGA_x86=1 -DVGO_linux=1"
X86_CPPFLAGS="$X86_CPPFLAGS -DVGP_x86_linux=1 -DVGPV_x86_linux_vanilla=1"
X86_LIBS="-L$1 -lcoregrind-x86-linux -lvex-x86-linux -lgcc -lgcc-sup-x86-linux"

AC_MSG_CHECKING([whether to build the tool for 32-bit x86 too])
bg_x86=no
AS_IF([test "$enable_x86" != no && test "$VALGRIND_PLATFORM" = amd64-linux &&
       test -f "$1/libcoregrind-x86-linux.a"], [
  bg_save_CFLAGS=$CFLAGS bg_save_LDFLAGS=$LDFLAGS bg_save_LIBS=$LIBS
  CFLAGS="$CFLAGS $TOOL_CFLAGS $X86_CFLAGS" LDFLAGS="$bg_tool_LDFLAGS $VALGRIND_LDFLAGS" LIBS=-lgcc
  AC_LINK_IFELSE([AC_LANG_SOURCE([[#include <elf.h>
    volatile Elf64_Xword dividend, divisor;
    void _start(void) { dividend /= divisor; }]])], [bg_x86=yes])
  CFLAGS=$bg_save_CFLAGS LDFLAGS=$bg_save_LDFLAGS LIBS=$bg_save_LIBS])
AC_MSG_RESULT([$bg_x86])
AS_IF([test "$enable_x86" = yes && test $bg_x86 = no],
  [AC_MSG_ERROR([--enable-x86 needs an amd64 Valgrind with libcoregrind-x86-linux.a, and a compiler that links with -m32 (Debian: valgrind, libc6-dev-i386 and lib32gcc-12-dev)])])

AM_CONDITIONAL([BUILD_X86], [test $bg_x86 = yes])
AC_SUBST([X86_CFLAGS])
AC_SUBST([X86_CPPFLAGS])
AC_SUBST([X86_LIBS])
])
