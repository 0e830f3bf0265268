# usage: awk -v as=header|assertions -f to_c.awk declarations.txt
# Prints the released specgrad.h, or C that compiles only if today's headers agree with the list.

function holds(condition, name) {
    if (as == "assertions")
        print "_Static_assert(" condition ", \"" name " is not as released\");"
}

function enumeration(name, body,    count, items, i, sides) {
    count = split(body, items, ",")
    for (i = 1; i <= count; i++) {
        split(items[i], sides, " ")
        holds(sides[1] " == " sides[3], sides[1])
    }
    holds("sizeof(" name ") == sizeof(int)", name)
}

# New members may take the reserved room.
function structure(name, body,    count, items, i, member, old) {
    old = "released_" name
    if (as == "assertions")
        print "typedef struct {" body "} " old ";"
    holds("sizeof(" name ") == sizeof(" old ") && _Alignof(" name ") == _Alignof(" old ")", name)
    count = split(body, items, ";")
    for (i = 1; i < count; i++) {
        member = items[i]
        gsub(/.*[ *]|\[.*/, "", member)
        if (member != "reserved")
            holds("offsetof(" name ", " member ") == offsetof(" old ", " member ") && _Generic(&((" \
                name " *)0)->" member ", __typeof__(&((" old " *)0)->" member "): 1, default: 0)",
                name "." member)
    }
}

function declare(name, type, real) {
    gsub(/real/, real, type)
    holds("_Generic(&" name ", __typeof__(" type ") *: 1, default: 0)", name)
    # The pointer makes the linker look for a function that the program does not call.
    if (as == "header")
        print "__typeof__(" type ") " name ", *const uses_" name " = " name ";"
}

function functions(type, list,    count, names, i) {
    count = split(list, names, "[ ;]+")
    for (i = 2; i < count; i++) {
        if (type ~ /real/) {
            declare(names[i] "_f32", type, "float")
            declare(names[i] "_f64", type, "double")
        } else {
            declare(names[i], type)
        }
    }
}

function translate(entry,    parts) {
    if (entry !~ /^typedef/) {
        split(entry, parts, ":")
        gsub(/ tensor/, " const sg_tensor *", parts[1])
        gsub(/\(context/, "(const sg_context *", parts[1])
        functions(parts[1], parts[2])
        return
    }
    if (as == "header")
        print entry
    if (split(entry, parts, "[{}]") == 3) {
        gsub(/[ ;]/, "", parts[3])
        if (parts[1] ~ /enum/)
            enumeration(parts[3], parts[2])
        else
            structure(parts[3], parts[2])
    }
}

BEGIN { print "#include <stddef.h>\n#include <stdint.h>" }
/^\/\// || NF == 0 { next }
/^#include/ {
    if (as == "assertions")
        print
    else if (/cuda|scalar/)
        exit
    next
}
{ entry = entry $0 }
/;$/ && entry !~ /[{][^}]*$/ { translate(entry); entry = "" }
