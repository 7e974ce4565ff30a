/* `benchgrind completion`: shells' completion scripts, from the tables. */
#include "cli/commands/commands.h"

#include "cli/options/table.h"
#include "cli/options/values.h"
#include "cli/util/display.h"

#include <stdlib.h>
#include <string.h>

/* The words that an option's value starts with, as a new string; NULL leaves it to file names. */
static char *value_words(const Option *option)
{
    const char *keys[METRIC_COUNT + 1] = {0};
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        keys[metric] = metric_info[metric].key;
    if (option->check == check_metric || option->kind == OPTION_LIMIT)
        return string_join(keys, " ");
    if (option->check == check_pins)
        return string_join(pin_names, " ");
    return option->choices ? string_join(option->choices, " ") : NULL;
}

static void print_bash(void)
{
    puts("_benchgrind() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD-1]} words= i\n"
         "    COMPREPLY=()\n"
         "    for ((i = 1; i < COMP_CWORD; i++)); do [[ ${COMP_WORDS[i]} == -- ]] && return; done\n"
         "    [[ $option == = ]] && option=${COMP_WORDS[COMP_CWORD-2]}\n"
         "    [[ $word == = ]] && word=\n"
         "    case $option in");
    for (const Option *option = option_table; option->name; option++) {
        char *words = value_words(option);
        if (words)
            printf("    --%s) words='%s' ;;\n", option->name, words);
        free(words);
    }
    puts("    esac\n    [[ $word == -* ]] && case ${COMP_WORDS[1]} in");
    for (const Command *command = command_table; command->name; command++) {
        printf("    %s) words='", command->name);
        for (const Option *option = option_table; option->name; option++)
            if (option->help && (option->commands & command->bit))
                printf("--%s ", option->name);
        puts("' ;;");
    }
    printf("    esac\n    ((COMP_CWORD == 1)) && words='");
    for (const Command *command = command_table; command->name; command++)
        printf("%s ", command->name);
    puts("--help --version'\n"
         "    [[ -n $words ]] && COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
         "    return 0\n"
         "}\n"
         "complete -o default -F _benchgrind benchgrind");
}

static void print_fish(void)
{
    for (const Command *command = command_table; command->name; command++) {
        printf("complete -c benchgrind -n __fish_use_subcommand -f -a %s -d \"%s\"\n",
               command->name, command->summary);
        for (const Option *option = option_table; option->name; option++) {
            if (!option->help || !(option->commands & command->bit))
                continue;
            char *words = value_words(option);
            printf("complete -c benchgrind -n '__fish_seen_subcommand_from %s' -l %s -d \"%s\"",
                   command->name, option->name, option->help);
            if (words)
                printf(" -x -a '%s'", words);
            puts(option->kind == OPTION_FLAG ? "" : " -r");
            free(words);
        }
    }
}

Status command_completion(const Options *options)
{
    const char *shell = NULL;
    char *problem = choose(options->operands.items[0],
                           (const char *const[]){"bash", "zsh", "fish", NULL}, &shell);
    if (problem) {
        complain("completion: %s", problem);
        free(problem);
        return STATUS_USAGE;
    }
    if (strcmp(shell, "zsh") == 0)
        puts("autoload -Uz bashcompinit && bashcompinit");
    if (strcmp(shell, "fish") == 0)
        print_fish();
    else
        print_bash();
    return STATUS_PASS;
}
