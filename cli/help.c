#include "cli/help.h"

#include "core/text.h"
#include "core/version.h"

#define PURPOSE "neural-network control, from a scenario file to a report"
#define USAGE "nnloop [--plugin FILE.so] COMMAND [OPTIONS]"
#define EXIT_STATUS                                                                         \
    "0, the study ran; 1, a require line is false, or no run finished;\n2, bad input or a " \
    "failure to write.\n"

static const char *command_usage(const command *self, nnl_arena *arena) {
    const char *usage = nnl_format(arena, "%s %s", self->name, self->operand ? self->operand : "");
    return self->second_operand ? nnl_join(arena, usage, " ", self->second_operand) : usage;
}

static const char *value_name(const nnl_param *param, nnl_arena *arena) {
    if (param->unit && *param->unit) {
        return param->unit;
    }
    const char *choices = nullptr;
    for (const char *const *choice = param->choices; choice && *choice; choice++) {
        choices = nnl_join(arena, choices, "|", *choice);
    }
    switch (param->kind) {
    case NNL_PARAM_FLAG:
        return "";
    case NNL_PARAM_WHOLE:
        return "N";
    case NNL_PARAM_REAL:
        return "X";
    default:
        return choices ? choices : "VALUE";
    }
}

static const char *option_usage(const option *self, nnl_arena *arena) {
    return nnl_format(arena, "%s%s %s", strcmp(self->flag, "--output") == 0 ? "-o, " : "",
                      self->flag, value_name(&self->param, arena));
}

void print_help(FILE *file, nnl_arena *arena) {
    nnl_write(file, "nnloop: " PURPOSE "\n\nusage: " USAGE "\n\n");
    for (const command *const *next = commands; *next; next++) {
        nnl_write(file, "  %-22s %s\n", command_usage(*next, arena), (*next)->summary);
    }
    nnl_write(file, "\n'nnloop COMMAND --help' lists its options, and 'nnloop --version' the "
                    "version.\nExit status: " EXIT_STATUS);
}

void print_command_help(const command *self, nnl_arena *arena) {
    const option_list all = options_of(self, arena);
    nnl_write(stdout, "usage: nnloop %s%s\n\n%s.\n%s", command_usage(self, arena),
              all.count > 0 ? " [OPTIONS]" : "", self->summary, all.count > 0 ? "\n" : "");
    for (size_t i = 0; i < all.count; i++) {
        nnl_write(stdout, "  %-20s %s\n", option_usage(&all.items[i], arena),
                  all.items[i].param.help);
    }
}

/* A line of roff, in which a bare - would be a hyphen. */
static void print_roff(const char *request, const char *text) {
    nnl_write(stdout, "%s\\&", request);
    for (; *text; text++) {
        nnl_write(stdout, *text == '-' ? "\\-" : *text == '\\' ? "\\e" : "%c", *text);
    }
    nnl_write(stdout, "\n");
}

static void print_man_page(nnl_arena *arena) {
    nnl_write(stdout,
              ".TH NNLOOP 1 \"\" \"nnloop " NNL_VERSION "\"\n.SH NAME\nnnloop \\- " PURPOSE "\n");
    print_roff(".SH SYNOPSIS\n", USAGE);
    nnl_write(stdout, ".SH COMMANDS\n");
    for (const command *const *next = commands; *next; next++) {
        const option_list all = options_of(*next, arena);
        print_roff(".SS ", command_usage(*next, arena));
        print_roff("", nnl_format(arena, "%s.", (*next)->summary));
        for (size_t i = 0; i < all.count; i++) {
            print_roff(".TP\n.B ", option_usage(&all.items[i], arena));
            print_roff("", all.items[i].param.help);
        }
    }
    nnl_write(stdout,
              ".SH EXIT STATUS\n" EXIT_STATUS
              ".SH SEE ALSO\nThe manual, in share/doc/nnloop/ where nnloop is installed.\n");
}

static void print_completion(nnl_arena *arena) {
    nnl_write(
        stdout,
        "# shellcheck shell=bash\n_nnloop() {\n"
        "    local now=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} at=1 words=\n"
        "    while [[ ${COMP_WORDS[at]} == --plugin ]]; do ((at += 2)); done\n"
        "    case $((COMP_CWORD - at)):${COMP_WORDS[at]}:$before:$now in\n"
        "    0:*) words='--plugin --version");
    for (const command *const *next = commands; *next; next++) {
        nnl_write(stdout, " %s", (*next)->name);
    }
    nnl_write(stdout, "' ;;\n");
    for (const command *const *next = commands; *next; next++) {
        const option_list all = options_of(*next, arena);
        const char *flags = "--help";
        for (size_t i = 0; i < all.count; i++) {
            const option *own = &all.items[i];
            const char *choices = nullptr;
            for (const char *const *choice = own->param.choices; choice && *choice; choice++) {
                choices = nnl_join(arena, choices, " ", *choice);
            }
            if (choices) {
                nnl_write(stdout, "    *:%s:%s:*) words='%s' ;;\n", (*next)->name, own->flag,
                          choices);
            }
            flags = nnl_join(arena, flags, " ", own->flag);
        }
        nnl_write(stdout, "    *:%s:*:-*) words='%s' ;;\n", (*next)->name, flags);
    }
    nnl_write(stdout, "    *:describe:*) words=$(\"$1\" list | awk '/^  /{print $1}') ;;\n"
                      "    *:new:--example:*) words=$(\"$1\" new --examples) ;;\n"
                      "    esac\n"
                      "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$now\")\n"
                      "}\ncomplete -o default -F _nnloop nnloop\n");
}

typedef struct {
    bool man, bash;
} flags;

static const nnl_param options[] = {
    NNL_FLAG(flags, man, false, "Prints a man page"),
    NNL_FLAG(flags, bash, false, "Prints completion for bash"),
    {0},
};

static nnl_status run(invocation *call, nnl_error *) {
    const flags *given = call->options;
    const command *const *asked = commands;
    while (*asked && (!call->operand || strcmp((*asked)->name, call->operand) != 0)) {
        asked++;
    }
    if (given->man || given->bash) {
        (given->man ? print_man_page : print_completion)(call->arena);
    } else if (*asked) {
        print_command_help(*asked, call->arena);
    } else {
        print_help(stdout, call->arena);
    }
    return NNL_OK;
}

const command help_command = {
    .name = "help",
    .operand = "[COMMAND]",
    .summary = "Lists the commands, or one's options",
    .options = {options},
    .options_size = sizeof(flags),
    .run = run,
};
