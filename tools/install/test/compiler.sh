#!/bin/sh
# Stands in for CC and CXX. A real compile takes minutes, so this only preprocesses, which needs every header, and
# gives the checkout's driver as the result of the link. It adds a line to $COMPILES for each compile of SQLite.
set -e
for argument; do
  [ "$previous" = -o ] && output=$argument
  previous=$argument
done

case $output in
  */sqlite3.o) echo "$PWD" >>"$COMPILES" ;;
esac
case $output in
  *.node) cp "$COMPILED_DRIVER" "$output" ;;
  *) exec cc "$@" -E ;;
esac
