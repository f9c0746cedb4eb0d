# shellcheck shell=bash
# Completion for Foothold's programs. It asks them with --help, so it is never out of date.

_foothold() {
    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command=("${COMP_WORDS[0]/#\~\//$HOME/}") help rows words i
    help=$("${command[@]}" --help 2>/dev/null) || return
    for ((i = 1; i < COMP_CWORD; i++)); do
        [[ ${help%%$'\n'*} == *" COMMAND "* ]] || break
        command+=("${COMP_WORDS[i]}")
        help=$("${command[@]}" --help 2>/dev/null) || return
    done
    rows=$(sed -n '/^Examples:/q; /^  [^ ]/{s/^  //; s/  .*//; p;}' <<<"$help")
    if [[ $word == -* ]]; then
        words=$(grep -oE -- '--[a-z0-9-]+' <<<"$rows")
    elif [[ ${help%%$'\n'*} == *" COMMAND "* ]]; then
        words=$(grep -oE '^[a-z][a-z0-9-]*' <<<"$rows")
    elif [[ $previous =~ ^--[a-z0-9-]+$ ]]; then
        words=$(sed -n "s/.*$previous \([a-z]*|[a-z|]*\)$/\1/p" <<<"$rows" | tr '|' ' ')
    fi
    # With no words, the shell offers files.
    COMPREPLY=()
    while read -r word; do
        COMPREPLY+=("$word")
    done < <(compgen -W "${words:-}" -- "$word")
}

complete -o default -F _foothold foothold foothold-server foothold-client
