# Turns help texts into a manual page. A line "@ NAME" comes before each text; the first is cop's.

# Makes every character print as it was typed, so that examples can be copied.
function roff(text,    result, i, c) {
    result = text ~ /^\./ ? "\\&" : ""
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        result = result (c in escapes ? escapes[c] : c)
    }
    return result
}

function enter(next_state) {
    if (state == next_state)
        return
    if (state == "literal")
        print ".EE"
    if (next_state == "literal" || next_state == "prose")
        if (!after_heading)
            print ".PP"
    if (next_state == "literal")
        print ".EX"
    state = next_state
    after_heading = 0
}

function heading(macro, text) {
    enter("")
    print macro " " roff(text)
    after_heading = 1
}

BEGIN {
    escapes["\\"] = "\\e"; escapes["-"] = "\\-"; escapes["'"] = "\\(aq"
    escapes["`"] = "\\(ga"; escapes["^"] = "\\(ha"; escapes["~"] = "\\(ti"
    print ".TH COP 1 \"\" \"" version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\ncop \\- patch instructions into AMD GPU code objects and run them"
}

/^@ / {
    overview = $2 == "cop"
    heading(".SH", overview ? "SYNOPSIS" : "COP " toupper($2))
    part = "usage"
    next
}

part == "usage" && /^$/ {
    enter("")
    if (overview)
        heading(".SH", "DESCRIPTION")
    part = "text"
    next
}

part == "usage" { enter("literal"); print roff(substr($0, length("Usage: ") + 1)); next }

/^$/ { enter(""); part = "text"; next }

state == "" && /^[A-Z][A-Za-z ]*:$/ {
    part = $0 == "Examples:" ? "examples" : $0 == "Commands:" ? "commands" : "text"
    sub(/:$/, "")
    heading(overview ? ".SH" : ".SS", overview ? toupper($0) : $0)
    next
}

overview && sub(/^Exit status: /, "") { heading(".SH", "EXIT STATUS") }

part == "commands" && /^ [A-Z].*:$/ { heading(".SS", substr($0, 2, length($0) - 2)); next }

part == "commands" || (part == "text" && /^  -/) {
    enter("list")
    sub(/^  /, "")
    # An option's value follows it after one space, and is in capitals or is a list like a|b.
    match($0, part == "commands" ? "^[a-z]+" : "^(-o, )?--[^ ]+( [^ a-z][^ ]*| [^ |]+[|][^ ]+)?")
    print ".TP\n\\fB" roff(substr($0, 1, RLENGTH)) "\\fR"
    $0 = substr($0, RLENGTH + 1)
}

state == "list" { sub(/^ +/, ""); if ($0 != "") print roff($0); next }

/^  / { enter("literal"); print roff(substr($0, 3)); next }

{ enter("prose"); print roff($0) }

END {
    heading(".SH", "ENVIRONMENT")
    print ".TP\n.B COP_BACKEND\nThe backend to use when \\fB\\-\\-backend\\fR is not given."
    print ".TP\n.BR COP_HIP_LIBRARY \", \" COP_HSA_LIBRARY\nThe runtime library to open."
    print ".TP\n.B NO_COLOR\nIf not empty, turns colour off."
    print ".TP\n.B TMPDIR\nWhere check and diff keep temporary files."
    heading(".SH", "SEE ALSO")
    print "The full manual is in\n.I share/doc/cop\nunder the prefix where cop is installed."
}
