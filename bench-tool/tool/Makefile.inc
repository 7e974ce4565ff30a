# Builds the tool against an installed Valgrind, and installs it.
include bench-tool/sim/Makefile.inc
include bench-tool/tool/sources.inc

tool_name = benchgrind-$(VALGRIND_PLATFORM)
tool_PROGRAMS += libexec/benchgrind/benchgrind-tool
libexec_benchgrind_benchgrind_tool_SOURCES = $(sim_sources) $(tool_sources)
libexec_benchgrind_benchgrind_tool_SHORTNAME = tool
libexec_benchgrind_benchgrind_tool_CPPFLAGS = $(AM_CPPFLAGS) $(VALGRIND_CPPFLAGS)
libexec_benchgrind_benchgrind_tool_LINK = $(tool_link) $(VALGRIND_LDFLAGS)
libexec_benchgrind_benchgrind_tool_LDADD = $(VALGRIND_LIBS)

# These come after the user's flags, and so win.
$(libexec_benchgrind_benchgrind_tool_OBJECTS): override CFLAGS += $(TOOL_CFLAGS)
tool_link = $(CCLD) $(CFLAGS) $(filter-out -pie,$(LDFLAGS)) $(TOOL_CFLAGS) $(tool_wraps) -o $@

# $(call link_tools,DIRECTORY): the launcher's name for the tool, and links to Valgrind's own files,
# so that VALGRIND_LIB=DIRECTORY serves every tool.
link_tools = cd "$(1)" && rm -f $(tool_name) && $(LN_S) benchgrind-tool $(tool_name) && \
	for file in "$(VALGRIND_TOOLDIR)"/*; do \
	    case $${file\#\#*/} in benchgrind*|*.a) ;; *) $(LN_S) -f "$$file" . || exit ;; esac; \
	done

noinst_DATA += libexec/benchgrind/.links
libexec/benchgrind/.links: Makefile
	$(AM_V_GEN)$(MKDIR_P) libexec/benchgrind && $(call link_tools,libexec/benchgrind) && touch .links

clean-local:
	if test -d libexec; then find libexec \( -type l -o -name .links \) -exec rm -f {} +; fi

valgrind_link = $(DESTDIR)$(VALGRIND_TOOLDIR)/$(tool_name)

# The printed line names the right Valgrind, and can be pasted though a path has spaces.
shell_word = $(if $(word 2,$(1)),'$(1)',$(1))
valgrind_command = $(if $(filter /usr,$(VALGRIND_PREFIX)),,$(VALGRIND_PREFIX)/bin/)valgrind

.PHONY: install-link
install-link:
	@test -x "$(DESTDIR)$(tooldir)/benchgrind-tool" || { echo "Run 'make install' first." >&2; exit 1; }
	$(MKDIR_P) "$(DESTDIR)$(VALGRIND_TOOLDIR)"
	$(LN_S) -f "$(tooldir)/benchgrind-tool" "$(valgrind_link)"

install-data-hook:
	@$(call link_tools,$(DESTDIR)$(tooldir))
	@case "$(prefix)/" in \
	/usr/local/|/usr/local//|"$(VALGRIND_PREFIX)"/|"$(VALGRIND_PREFIX)"//) \
	    $(MAKE) $(AM_MAKEFLAGS) install-link && exit ;; \
	esac; \
	echo "The benchgrind command is ready. To run the tool directly, use 'make install-link' or:"; \
	echo "VALGRIND_LIB=$(call shell_word,$(tooldir)) $(valgrind_command) --tool=benchgrind ./prog"

uninstall-hook:
	if test "`readlink "$(valgrind_link)"`" = "$(tooldir)/benchgrind-tool"; then rm -f "$(valgrind_link)"; fi
	if test -d "$(DESTDIR)$(tooldir)"; then \
	    find "$(DESTDIR)$(tooldir)" -type l -exec rm -f {} + && { rmdir "$(DESTDIR)$(tooldir)" || :; }; \
	fi
