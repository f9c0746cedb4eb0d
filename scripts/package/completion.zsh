#compdef foothold foothold-server foothold-client
# Completion for Foothold's programs. It asks them with --help, so it is never out of date.

local -a asked=(${(Q)~words[1]}) rows choices
local help row
integer i
help=$($asked --help 2>/dev/null) || return
for ((i = 2; i < CURRENT; i++)); do
    [[ ${help%%$'\n'*} == *" COMMAND "* ]] || break
    asked+=(${(Q)words[i]})
    help=$($asked --help 2>/dev/null) || return
done

# Joins each row's lines, and splits it into a term and its description.
help=${${help%%$'\n'Examples:*}//$'\n'   ##/  }
rows=(${(M)${(f)help}:#  [^ ]*})
for row in ${rows#  }; do
    choices+=("${${row#-?, }%% *}:${${row#*  }## #}")
done
choices=(${choices//  / })

if [[ $PREFIX == -* ]]; then
    choices=(${(M)choices:#--*})
    _describe option choices
elif [[ ${help%%$'\n'*} == *" COMMAND "* ]]; then
    choices=(${choices:#-*})
    _describe command choices
else
    _files
fi
