// Each script walks the words so far to find its place. Where that offers nothing, the shell offers files.

/** What may follow a place: the words that lead to a command, and then a flag if its value comes next. */
export interface Offer {
  place: string;
  names: string[];
  flags: string[];
}

export const SCRIPTS = { bash: bashScript, zsh: zshScript, fish: fishScript };

function bashScript(offers: Offer[]): string {
  const cases = offers.map(
    ({ place, names, flags }) => `    '${place}') names='${names.join(' ')}' flags='${flags.join(' ')}' ;;`,
  );
  return `_farero_offer() {
  case $1 in
${cases.join('\n')}
    *) return 1 ;;
  esac
}
_farero() {
  local at=farero flag= names flags index word typed=\${COMP_WORDS[COMP_CWORD]}
  for ((index = 1; index < COMP_CWORD; index++)); do
    word=\${COMP_WORDS[index]}
    if [[ -n $flag ]]; then
      flag=
    elif _farero_offer "$at $word"; then
      if [[ $word == -* ]]; then flag=" $word"; else at="$at $word"; fi
    fi
  done
  _farero_offer "$at$flag"
  [[ $typed == -* ]] && names=$flags
  COMPREPLY=($(compgen -W "$names" -- "$typed"))
}
complete -o default -F _farero farero
`;
}

function zshScript(offers: Offer[]): string {
  return `autoload -Uz bashcompinit && bashcompinit\n${bashScript(offers)}`;
}

function fishScript(offers: Offer[]): string {
  const cases = offers.map(
    ({ place, names, flags }) =>
      `    case '${place}'; set names ${names.join(' ')}; set flags ${flags.join(' ')}`,
  );
  return `function __farero_offer --no-scope-shadowing
  switch $argv[1]
${cases.join('\n')}
    case '*'; return 1
  end
  return 0
end
function __farero
  set -l at farero
  set -l flag
  set -l names
  set -l flags
  for word in (commandline -opc)[2..-1]
    if test -n "$flag"
      set flag
    else if __farero_offer "$at $word"
      if string match -q -- '-*' $word; set flag " $word"; else; set at "$at $word"; end
    end
  end
  __farero_offer "$at$flag"
  string match -q -- '-*' (commandline -ct); and set names $flags
  set -q names[1]; and printf '%s\\n' $names
end
complete -c farero -n '__farero >/dev/null' -f -a '(__farero)'
`;
}
