# Saves each C block of a page under the last file name that its text gave, and prints the shell
# blocks as one script.
/^```/ {
    block = block == "" ? substr($0, 4) : ""
    next
}
block == "c" { print > file }
block == "sh" { print }
block == "" && match($0, /`[a-z]+\.[ch]`:$/) { file = substr($0, RSTART + 1, RLENGTH - 3) }
