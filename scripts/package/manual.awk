# Turns the output of --help (platform/cli/help.c) into a manual page.

function escaped(text,    out, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        out = out (c == "\\" ? "\\e" : c == "-" ? "\\-" : c == "'" ? "\\(aq" : c)
    }
    return "\\&" out
}

function section(title) {
    if (title != current) {
        print ".SH " title
    }
    current = title
}

function print_head(    brief, command) {
    brief = summary
    sub(/\.( .*)?$/, "", brief)
    print ".\\\" Made from " program " --help."
    print ".TH " toupper(page) " 1 " date " \"Foothold " version "\" \"Foothold Manual\""
    print ".nh\n.ad l"
    section("NAME")
    print page " \\- " escaped(tolower(substr(brief, 1, 1)) substr(brief, 2))
    section("SYNOPSIS")
    match(usage, /^[a-z-]+( [a-z][a-z-]*)*/)
    print "\\fB" escaped(substr(usage, 1, RLENGTH)) "\\fR" escaped(substr(usage, RLENGTH + 1))
    section("DESCRIPTION")
    print escaped(summary)
}

function print_row(row,    term) {
    term = row
    sub(/  .*/, "", term)
    if (term ~ /^-/ || current == "OPTIONS") {
        section("OPTIONS")
    } else if (usage ~ / COMMAND /) {
        section("COMMANDS")
        related = related ".BR " page "-" term " (1),\n"
    } else {
        section("ARGUMENTS")
    }
    print ".TP\n\\fB" escaped(term) "\\fR"
    print_text(substr(row, length(term) + 1))
}

function print_text(text) {
    sub(/^ +/, "", text)
    if (text != "") {
        print escaped(text)
    }
}

NR == 1 { usage = substr($0, length("Usage: ") + 1); next }
/^$/ { if (summary != "" && !current) print_head(); next }
!current { summary = summary (summary == "" ? "" : " ") $0; next }
/^Examples:/ { section("EXAMPLES"); next }
current == "EXAMPLES" { print ".TP"; print_text($0); next }
/^  [^ ]/ { print_row(substr($0, 3)); next }
/^[^ ]/ && last_indented { print ".PP" }
{ print_text($0); last_indented = /^ / }

END {
    section("EXIT STATUS")
    print "0 if all went well, 1 if a check or the run failed, and 2 for bad usage or a bad file."
    section("SEE ALSO")
    count = split("foothold foothold-server foothold-client", programs, " ")
    for (i = 1; i <= count; i++) {
        if (programs[i] != page) {
            related = related ".BR " programs[i] " (1),\n"
        }
    }
    print substr(related, 1, length(related) - 2)
}
