# Marks a public header's plain comments as documentation, for Doxygen.

function close_group() {
    if (in_group) {
        print "///@}"
    }
    in_group = 0
}

# What stands after this heading is of no use to a game.
/^\/\* ---- .*no need/ { exit }

# The opening comment is about the file, and so is one about a macro that the user defines.
FNR == 1 || /^\/\* Define / { sub(/^\/\*/, "/** @file\n *") }

# Markdown wants an empty line before indented code.
/^ +\*     / && !in_code { print " *" }
{ in_code = /^ +\*     / }

# A heading may go on for several lines. Its first sentence names the group.
/^ *\/\* ---- / {
    heading = $0
    while (heading !~ /\*\//) {
        getline
        sub(/^ *\*/, "")
        heading = heading "\n" $0
    }
    gsub(/^ *\/\* ---- | ----| *\*\/$/, "", heading)
    sub(/\. /, "\n", heading)
    close_group()
    print "/** @name " heading " */\n///@{"
    in_group = $0 ~ /^ +/ ? "members" : "file"
    next
}

/^}/ && in_group == "members" || /^FH_END_C/ { close_group() }

/^ *\/\* / { sub(/\/\* /, "/** ") }
/[^ ] +\/\* / { sub(/\/\* /, "/**< ") }
{ print }
