#!/usr/bin/env bash
# usage: each_level.sh SOURCE PYTHON EXPECT COMPILER [FLAG...]
# STATUS is the program's expected exit status, and LEVELS replaces the list of levels.
set -eu
source=$1 python=$2 expect=$3
shift 3
for level in ${LEVELS:--O0 -O2}; do
    echo "at $level"
    "$@" "$level" -fverify-intermediate-code -pthread "$source" -o program
    rm -rf lineprof.out
    status=0
    ./program || status=$?
    [[ $status == "${STATUS:-0}" ]] || { echo "the program's status is $status" && exit 1; }
    "$python" "$expect" "$source"
done
