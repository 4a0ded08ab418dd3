# shellcheck shell=bash
# Completion for orrery. It asks the program itself for the options, so that it cannot go stale.

_orrery() {
    local typed=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=
    local subcommands='info query series why run blame story shrink order diff check convert clip record lesson'
    local -a command=("${COMP_WORDS[0]}")
    if ((COMP_CWORD > 1)) && [[ " $subcommands " == *" ${COMP_WORDS[1]} "* ]]; then
        command+=("${COMP_WORDS[1]}")
        [[ ${COMP_WORDS[1]} != lesson ]] || command+=("${COMP_WORDS[2]}")
    fi
    if [[ $typed == -* ]]; then
        choices=$("${command[@]}" --help 2>/dev/null | grep -oE -- '^ +(-[a-z],)?--[a-z-]+' | grep -oE -- '--[a-z-]+')
    elif [[ $previous == --format ]]; then
        choices='orrery flecs bevy recording'
    elif [[ $previous == --frame-by ]]; then
        choices=recorded
    elif [[ $previous == --pair-by ]]; then
        choices='id name'
    elif [[ $previous == --ignore && ${COMP_WORDS[1]} == check ]]; then
        choices='unreadable duplicate-id parent-cycle missing-parent children-disagree dangling-reference unfit-value
            non-finite idle-system overwritten-write late-read unused-write added-and-removed'
    elif [[ $previous == lesson ]]; then
        choices='check grade pack'
    elif ((COMP_CWORD == 1)); then
        choices=$subcommands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$typed")
}

# File names are offered wherever nothing else is.
complete -o default -F _orrery orrery
