import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import type { Outcome } from '../outcome.ts';
import { paragraph } from '../output/blocks.ts';

/** What may follow a command, which is named with the words that lead to it. */
interface Offer {
  path: string;
  commands: string[];
  flags: string[];
}

const SCRIPTS = {
  bash: bashScript,
  zsh: (offers: Offer[]): string => `autoload -Uz bashcompinit && bashcompinit\n${bashScript(offers)}`,
  fish: fishScript,
};

export function completion(program: CommandUnknownOpts, shell: keyof typeof SCRIPTS): Promise<Outcome> {
  const script = SCRIPTS[shell](offersOf(program, program.name()));
  return Promise.resolve({ fields: { script }, stdout: [paragraph(script)] });
}

function offersOf(command: CommandUnknownOpts, path: string): Offer[] {
  const commands = command.commands.map((below) => below.name());
  const flags = [...command.options.flatMap(({ long }) => long ?? []), '--help'];
  return [
    { path, commands, flags },
    ...command.commands.flatMap((below) => offersOf(below, `${path} ${below.name()}`)),
  ];
}

// Each script finds the command among the words so far, and so passes over flags and their values.
function bashScript(offers: Offer[]): string {
  const cases = offers.map(
    ({ path, commands, flags }) =>
      `    '${path}') commands='${commands.join(' ')}' flags='${flags.join(' ')}' ;;`,
  );
  return `_farero_offer() {
  case $1 in
${cases.join('\n')}
    *) return 1 ;;
  esac
}
_farero() {
  local at=farero commands flags index typed=\${COMP_WORDS[COMP_CWORD]}
  _farero_offer "$at"
  for ((index = 1; index < COMP_CWORD; index++)); do
    _farero_offer "$at \${COMP_WORDS[index]}" && at="$at \${COMP_WORDS[index]}"
  done
  [[ $typed == -* ]] && commands=$flags
  COMPREPLY=($(compgen -W "$commands" -- "$typed"))
}
complete -o default -F _farero farero
`;
}

function fishScript(offers: Offer[]): string {
  const rules = offers.flatMap(({ path, commands, flags }) => {
    const rule = `complete -c farero -n '__farero_at "${path}"'`;
    const words = commands.length > 0 ? [`${rule} -f -a '${commands.join(' ')}'`] : [];
    return [...words, `${rule} ${flags.map((flag) => `-l ${flag.slice(2)}`).join(' ')}`];
  });
  return `function __farero_at
  set -l at farero
  for word in (commandline -opc)
    contains -- "$at $word" ${offers.map(({ path }) => `'${path}'`).join(' ')}; and set at "$at $word"
  end
  test "$at" = "$argv[1]"
end
${rules.join('\n')}
`;
}
