/* `benchgrind help` and `--help`, from the tables. */
#include "cli/commands/commands.h"

#include "cli/options/parse.h"
#include "cli/options/table.h"
#include "cli/result/metric_names.h"

#include <stdlib.h>
#include <string.h>

enum { HELP_COLUMN = 30, PAGE_WIDTH = 80 };

void print_overview(FILE *out)
{
    fputs("usage: benchgrind COMMAND [OPTIONS] ...\n\n"
          "Counts a program's instructions and cache misses under Valgrind, so that the\n"
          "same code gives the same number, and fails a build that got slower.\n\nCommands:\n",
          out);
    for (const Command *command = command_table; command->name; command++)
        fprintf(out, "  %-12s%s\n", command->name, command->summary);
    fputs("\nExamples:\n"
          "  benchgrind run -- ./bench                         measure\n"
          "  benchgrind check --update bench.json -- ./bench   write a baseline\n"
          "  benchgrind check bench.json -- ./bench            fail if it got 1% slower\n\n"
          "`benchgrind COMMAND --help` lists its options. They also come from\n" OPTIONS_VARIABLE
          " and from " OPTIONS_FILE ". `benchgrind --version` names the release.\n\n"
          "Exit status: 0 pass, 1 error, 2 usage, 3 regression, 4 cannot be compared.\n",
          out);
}

static void print_wrapped(int column, const char *text)
{
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " ");
        if (first ? column >= HELP_COLUMN - 1 : column + 1 + length > PAGE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column +=
            printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

static void print_option(const Option *option)
{
    char *choices = option->choices ? string_join(option->choices, "|") : NULL;
    const char *argument = choices ? choices : option->argument;
    if (choices && strlen(choices) > PAGE_WIDTH / 2) {
        char *list = string_join(option->choices, ", ");
        char *help = string_printf("%s: %s", option->help, list);
        print_wrapped(printf("  --%s=NAME", option->name), help);
        free(help);
        free(list);
    } else {
        print_wrapped(
            printf("  --%s%s%s", option->name, argument ? "=" : "", argument ? argument : ""),
            option->help);
    }
    free(choices);
}

void print_command_help(const Command *command)
{
    printf("usage: benchgrind %s %s\n\n%s.\n\nOptions:\n", command->name, command->usage,
           command->summary);
    for (const Option *option = option_table; option->name; option++)
        if (option->help && (option->commands & command->bit))
            print_option(option);
    printf("\nExamples:\n%s", command->examples);
}

static void print_metrics(void)
{
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const MetricInfo *info = &metric_info[metric];
        if (info->group & (GROUP_COUNT | GROUP_CACHE))
            printf("%-24s%s\n", info->key, info->label);
        else
            printf("%-24s%s (with %s)\n", info->key, info->label, metric_option(metric));
    }
}

Status command_help(const Options *options)
{
    if (options->operands.count == 0) {
        print_overview(stdout);
    } else if (strcmp(options->operands.items[0], "metrics") == 0) {
        print_metrics();
    } else {
        const Command *command = command_find(options->operands.items[0]);
        if (!command)
            return STATUS_USAGE;
        print_command_help(command);
    }
    return STATUS_PASS;
}
