# The CMake package. It is made here, where the install's directories are fully expanded.
cmakedir = $(libdir)/cmake/benchgrind
cmake_DATA = benchgrind-config.cmake benchgrind-config-version.cmake
CLEANFILES += $(cmake_DATA)

$(cmake_DATA): %: $(srcdir)/%D%/%.in Makefile
	$(AM_V_GEN)$(SED) -e 's|[@]cmakedir@|$(cmakedir)|' -e 's|[@]bindir@|$(bindir)|' \
	    -e 's|[@]includedir@|$(includedir)|' -e 's|[@]version@|$(VERSION)|' $< >$@.tmp && mv $@.tmp $@
