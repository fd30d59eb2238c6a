# Bash completion for cop. Commands, options and values come from the help of the cop being typed.
# shellcheck shell=bash

# Prints the values of option $3 of command $2 of the cop $1; nothing if they are not a few words.
_cop_values() {
    case $3 in
    --in | --sled) ;;
    --denorm16 | --round16) _cop_values "$1" "$2" "${3%16}32" ;;
    --target) "$1" targets | sed -n 's/^\(gfx[0-9a-f]*\) .*/\1/p' ;;
    *)
        # The help lists them as "a|b" in place of the value, or after it as "a, b (remark) or c".
        "$1" "$2" --help | awk -v option="$3" '
            /^  -/ || /^$/ { inside = $1 == option }
            inside { text = text " " $0 }
            END {
                split(text, word, " ")
                if (gsub(/\|/, " ", word[2])) { print word[2]; exit }
                sub(/^ *[^ ]+ +[^ ]+/, "", text)
                gsub(/\([^)]*\)|;.*/, "", text)
                sub(/.*: /, "", text)
                gsub(/ or /, ",", text)
                if (split(text, item, ",") < 2) exit
                for (i in item)
                    if (item[i] ~ /^ *[a-z][a-z0-9-]* *$/) print item[i]
            }'
        ;;
    esac
}

_cop() {
    local cop=${1/#\~/$HOME} current=$2 previous=$3 command=${COMP_WORDS[1]} words=
    # Bash splits --option=value into three words.
    if [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    current=${current#=}
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        words="--help --version $("$cop" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
    elif [[ $current == -* ]]; then
        words="--help $("$cop" "$command" --help 2>/dev/null |
            sed -n 's/^  \(-o, \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')"
    elif [[ $previous == --* ]]; then
        words=$(_cop_values "$cop" "$command" "$previous" 2>/dev/null)
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

# Where nothing above fits, file names are offered.
complete -o default -F _cop cop
